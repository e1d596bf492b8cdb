package dev.serac.bench.metadata;

import java.util.function.IntConsumer;
import java.util.function.ObjLongConsumer;

/** One implementation, on the tables of the namespace {@code db}. */
interface Contender {
    interface Plan {
        /** Gives each planned file's path and size. */
        void run(ObjLongConsumer<String> files);
    }

    /** @param cached whether one run of the plan may keep manifests for the next */
    Plan plan(String table, boolean filtered, boolean cached);

    /** An empty table with the columns of {@link WideFiles}, partitioned by its day. */
    void create(String table);

    /** Gives what commits the file of {@link WideFiles} with a number. */
    IntConsumer appender(String table);

    /** Reads a table as if for the first time, and gives its number of snapshots and the sum of their times. */
    String load(String table);
}
