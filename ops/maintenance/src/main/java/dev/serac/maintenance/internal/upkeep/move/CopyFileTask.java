package dev.serac.maintenance.internal.upkeep.move;

import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.error.DamagedFileException;
import dev.serac.maintenance.internal.upkeep.StandaloneFile;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;

/** Copies one file as it is, and gives its new location. */
record CopyFileTask(String from, String to, long recordedSize) implements Task<String> {

    @Override
    public String run(Engine engine, Progress progress) {
        checkOrigin(engine.storage());
        StandaloneFile.copy(engine.storage(), from, to);
        progress.advance(1);
        return to;
    }

    /** A move that was interrupted leaves files missing or short. */
    void checkOrigin(Storage storage) {
        long size = storage.size(from);
        if (size < recordedSize) {
            throw new DamagedFileException(from, "it has " + size + " bytes, where the table records " + recordedSize);
        }
    }
}
