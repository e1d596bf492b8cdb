package dev.serac.spark.internal.isolated;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.internal.config.TableStorageConfig;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The storages that an executor has open. A few stay open between tasks, with their connections and credentials. Thread-safe. */
final class OpenStorages {
    private static final int MOST_IDLE = 4;

    private static final class Open {
        final StorageRouter storage;
        int users;

        Open(StorageRouter storage) {
            this.storage = storage;
        }
    }

    private final Map<TableStorageConfig, Open> open = new LinkedHashMap<>(16, 0.75f, true);

    <T> T use(TableStorageConfig site, Path tempFolder, Function<Storage, T> work) {
        Open used = take(site, tempFolder);
        try {
            return work.apply(used.storage);
        } finally {
            release(used);
        }
    }

    private synchronized Open take(TableStorageConfig site, Path tempFolder) {
        Open used = open.computeIfAbsent(
                site, key -> new Open(site.open(tempFolder, Environment.system(Runnable::run, 1, notice -> {}))));
        used.users++;
        return used;
    }

    private synchronized void release(Open used) {
        used.users--;
        for (Iterator<Open> oldest = open.values().iterator(); open.size() > MOST_IDLE && oldest.hasNext(); ) {
            Open next = oldest.next();
            if (next.users == 0) {
                oldest.remove();
                next.storage.close();
            }
        }
    }
}
