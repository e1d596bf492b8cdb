package dev.serac.maintenance.internal.rewrite;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.Property;
import dev.serac.format.internal.value.Names;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The options of one run of a procedure, checked as a whole before any work. */
final class RewriteOptions {
    static final Property<Integer> CONCURRENT_GROUPS = Property.count("max-concurrent-file-group-rewrites", 5, 1);
    static final Property<Boolean> PARTIAL_PROGRESS = Property.flag("partial-progress.enabled", false);
    static final Property<Integer> MAX_COMMITS = Property.count("partial-progress.max-commits", 10, 1);
    static final Property<Integer> MAX_FAILED_COMMITS = Property.count("partial-progress.max-failed-commits", 10, 0);
    static final Property<String> JOB_ORDER =
            Property.choice("rewrite-job-order", "none", "bytes-asc", "bytes-desc", "files-asc", "files-desc");
    static final Property<Long> TARGET_SIZE = Property.number("target-file-size-bytes", 1, 1);
    static final Property<Long> MIN_SIZE = Property.number("min-file-size-bytes", 0, 0);
    static final Property<Long> MAX_SIZE = Property.number("max-file-size-bytes", 1, 1);
    static final Property<Integer> MIN_INPUT_FILES = Property.count("min-input-files", 5, 1);
    static final Property<Boolean> REWRITE_ALL = Property.flag("rewrite-all", false);
    static final Property<Long> GROUP_SIZE = Property.number("max-file-group-size-bytes", 100L << 30, 1);
    static final Property<Long> GROUP_FILES = Property.number("max-file-group-input-files", Long.MAX_VALUE, 1);
    static final Property<Integer> MAX_FILES = Property.count("max-files-to-rewrite", Integer.MAX_VALUE, 1);
    static final Property<Boolean> STARTING_SEQUENCE_NUMBER = Property.flag("use-starting-sequence-number", true);
    static final Property<Integer> DELETE_FILES = Property.count("delete-file-threshold", Integer.MAX_VALUE, 0);
    static final Property<Double> DELETE_RATIO = Property.share("delete-ratio-threshold", 0.3);
    static final Property<Integer> OUTPUT_SPEC = Property.count("output-spec-id", 0, 0);
    static final Property<Boolean> REMOVE_DANGLING = Property.flag("remove-dangling-deletes", false);
    static final Property<Boolean> COPY_ROW_GROUPS = Property.flag("copy-row-groups", true);
    static final Property<Double> COMPRESSION_FACTOR =
            new Property<>("compression-factor", 1.0, "a number above 0", RewriteOptions::positive);
    /** Spark needs it to sort a file that one executor cannot hold. Our sort spills, and gives the same files with any value. */
    static final Property<Integer> SHUFFLE_PARTITIONS = Property.count("shuffle-partitions-per-file", 1, 1);

    static final Property<Integer> VALUE_BYTES = Property.count("var-length-contribution", Integer.MAX_VALUE, 1);
    static final Property<Integer> CURVE_BYTES = Property.count("max-output-size", Integer.MAX_VALUE, 1);

    static final List<Property<?>> FOR_CONVERSION = List.of(CONCURRENT_GROUPS, GROUP_SIZE, GROUP_FILES);
    static final List<Property<?>> FOR_DELETES = with(
            FOR_CONVERSION,
            PARTIAL_PROGRESS,
            MAX_COMMITS,
            JOB_ORDER,
            TARGET_SIZE,
            MIN_SIZE,
            MAX_SIZE,
            MIN_INPUT_FILES,
            REWRITE_ALL,
            MAX_FILES);
    static final List<Property<?>> FOR_BIN_PACK = with(
            FOR_DELETES,
            MAX_FAILED_COMMITS,
            STARTING_SEQUENCE_NUMBER,
            DELETE_FILES,
            DELETE_RATIO,
            OUTPUT_SPEC,
            REMOVE_DANGLING,
            COPY_ROW_GROUPS);
    static final List<Property<?>> FOR_SORT = with(FOR_BIN_PACK, COMPRESSION_FACTOR, SHUFFLE_PARTITIONS);
    static final List<Property<?>> FOR_CURVE = with(FOR_SORT, VALUE_BYTES, CURVE_BYTES);

    private final Map<String, String> values;

    /** @param taker what takes the options, for messages */
    RewriteOptions(Map<String, String> values, List<Property<?>> known, String taker) {
        List<String> names = known.stream().map(Property::name).toList();
        for (String name : values.keySet()) {
            if (!names.contains(name)) {
                throw new InvalidInputException("There is no option '" + name + "' for " + taker + "."
                        + (FOR_CURVE.stream().anyMatch(other -> other.name().equals(name))
                                ? " It takes " + String.join(", ", names) + "."
                                : Names.suggestion(name, names)));
            }
        }
        known.forEach(option -> option.in(values));
        this.values = new LinkedHashMap<>(values);
    }

    <T> T get(Property<T> option) {
        return option.in(values);
    }

    /** For an option whose default depends on something else. */
    <T> T get(Property<T> option, T otherwise) {
        return option.find(values).orElse(otherwise);
    }

    FileSizes sizes(long tableTarget) {
        FileSizes usual = FileSizes.around(get(TARGET_SIZE, tableTarget));
        FileSizes sizes = new FileSizes(get(MIN_SIZE, usual.least()), usual.target(), get(MAX_SIZE, usual.most()));
        if (sizes.least() >= sizes.target() || sizes.most() <= sizes.target()) {
            throw new InvalidInputException("'" + TARGET_SIZE.name() + "' (" + sizes.target() + ") must lie between '"
                    + MIN_SIZE.name() + "' (" + sizes.least() + ") and '" + MAX_SIZE.name() + "' (" + sizes.most()
                    + "), or every new file would need rewriting again.");
        }
        return sizes;
    }

    /** Unless it is set, the threads or the cluster's slots are the limit. */
    int concurrentGroups() {
        return get(CONCURRENT_GROUPS, Integer.MAX_VALUE);
    }

    private static double positive(String text) {
        double number = Double.parseDouble(text);
        if (number > 0 && Double.isFinite(number)) {
            return number;
        }
        throw new IllegalArgumentException(text);
    }

    private static List<Property<?>> with(List<Property<?>> common, Property<?>... more) {
        return Stream.concat(common.stream(), Arrays.stream(more)).toList();
    }
}
