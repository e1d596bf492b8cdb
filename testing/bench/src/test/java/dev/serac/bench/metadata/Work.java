package dev.serac.bench.metadata;

import java.util.Locale;

/** The rows of the benchmark's table. */
enum Work {
    PLAN("Plan %,d files", Sizes.FILES),
    PLAN_FILTERED("Plan %,d files, with a filter", Sizes.FILES),
    PLAN_CACHED("Plan %,d files again, cached", Sizes.FILES),
    PLAN_FILTERED_CACHED("Plan %,d files again, cached, with a filter", Sizes.FILES),
    APPEND("%,d appends", Sizes.APPENDS),
    APPEND_FIRST("The first %,d of them", Sizes.APPENDS / 10),
    APPEND_LAST("The last %,d of them", Sizes.APPENDS / 10),
    LOAD("Load a table of %,d snapshots", Sizes.SNAPSHOTS);

    final String title;

    Work(String title, int size) {
        this.title = String.format(Locale.ROOT, title, size);
    }
}
