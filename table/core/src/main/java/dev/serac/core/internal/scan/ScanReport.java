package dev.serac.core.internal.scan;

import java.util.concurrent.atomic.LongAdder;

/** What planning read and skipped. It is complete once the tasks have been consumed. */
public final class ScanReport {
    final LongAdder manifestsRead = new LongAdder();
    final LongAdder manifestsSkipped = new LongAdder();
    final LongAdder filesRead = new LongAdder();
    final LongAdder filesSkipped = new LongAdder();
    final LongAdder bytesRead = new LongAdder();
    final LongAdder bytesSkipped = new LongAdder();
    final LongAdder deleteFiles = new LongAdder();

    public long manifestsRead() {
        return manifestsRead.sum();
    }

    public long manifestsSkipped() {
        return manifestsSkipped.sum();
    }

    public long filesRead() {
        return filesRead.sum();
    }

    public long filesSkipped() {
        return filesSkipped.sum();
    }

    public long bytesRead() {
        return bytesRead.sum();
    }

    /** Only of the manifests that were read: a manifest list does not know the sizes of files. */
    public long bytesSkipped() {
        return bytesSkipped.sum();
    }

    /** How many times a delete file or vector applies to a data file that is read. */
    public long deleteFiles() {
        return deleteFiles.sum();
    }
}
