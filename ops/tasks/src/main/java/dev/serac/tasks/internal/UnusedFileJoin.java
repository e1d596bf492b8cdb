package dev.serac.tasks.internal;

import dev.serac.engine.internal.Engine;
import java.util.List;
import java.util.function.Consumer;

/**
 * Joins files that may be unused with those that a table keeps. Neither set is ever held in memory or, on a cluster, on one
 * machine. One thread uses it.
 */
public interface UnusedFileJoin extends AutoCloseable {
    /** A plain value, as a task is, that names files. */
    interface Source {
        void emit(Engine engine, Progress progress, Consumer<FileReference> sink);
    }

    /** A plain value that decides on some of the keys. It may be run more than once. */
    interface Judge<R> {
        R judge(Engine engine, Progress progress, Groups groups);
    }

    /** The mentions of each key that has a candidate. */
    interface Groups {
        void forEach(Consumer<List<FileReference>> group);
    }

    /** Takes in files that must stay. It fails unless it can read them all. */
    void keep(List<? extends Source> kept);

    /** Shows every key to the judge, in one or more parts, and hands over the verdict on each part on the calling thread. */
    <R> void judge(Judge<R> judge, int mostAtOnce, Consumer<R> verdicts);

    @Override
    void close();
}
