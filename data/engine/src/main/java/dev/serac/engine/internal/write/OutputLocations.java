package dev.serac.engine.internal.write;

import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.metadata.Partition;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Gives the files of one write their locations, and puts them there. Thread-safe. */
final class OutputLocations {
    private final Engine engine;
    private final TableLocations locations;
    private final String prefix;
    private final String suffix;
    private final AtomicInteger numbers = new AtomicInteger();
    private final Queue<String> placed = new ConcurrentLinkedQueue<>();

    OutputLocations(Engine engine, WriteSpec spec) {
        this.engine = engine;
        this.locations = new TableLocations(spec.table());
        this.prefix = engine.environment().newId() + "-";
        this.suffix = (spec.content() == FileContent.DATA ? "." : "-deletes.")
                + spec.format().extension();
    }

    boolean isRemote() {
        return !engine.storage().isLocal(locations.dataFolder());
    }

    ScratchFolder newStagingFolder() {
        // An object store would stage in the process's temporary folder, which a restricted engine cannot open.
        return engine.isRestricted() && !engine.storage().isLocal(locations.dataFolder())
                ? ScratchFolder.in(engine.settings().tempFolder())
                : new ScratchFolder(engine.storage().stagingFolder(locations.dataFolder()));
    }

    String nextLocation(Partition partition) {
        return locations.dataFile(
                partition, prefix + String.format(Locale.ROOT, "%05d", numbers.getAndIncrement()) + suffix);
    }

    void put(Path file, String location) {
        placed.add(location);
        engine.storage().put(file, location);
    }

    void discardAll() {
        Cleanup.discard(engine.storage(), engine.environment(), placed);
    }
}
