package dev.serac.spark.internal.isolated;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.RoutingStorage;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.Storage;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The storage of one attempt. It notes each new file in the journal, and stages on the executor's own disk. Thread-safe. */
final class AttemptStorage extends RoutingStorage {
    private final Storage storage;
    private final @Nullable AttemptFileLog journal;
    private final String attempt;
    private final Path tempFolder;
    private final AtomicInteger count = new AtomicInteger();
    private final Queue<String> files = new ConcurrentLinkedQueue<>();
    private final Queue<String> notes = new ConcurrentLinkedQueue<>();

    AttemptStorage(Storage storage, @Nullable AttemptFileLog journal, String attempt, Path tempFolder) {
        this.storage = storage;
        this.journal = journal;
        this.attempt = attempt;
        this.tempFolder = tempFolder;
    }

    @Override
    protected Storage storeOf(String location) {
        return storage;
    }

    @Override
    public void create(String location, byte[] content) {
        note(location);
        storage.create(location, content);
    }

    @Override
    public CompletableFuture<?> createWithoutWaiting(String location, byte[] content) {
        note(location);
        return storage.createWithoutWaiting(location, content);
    }

    @Override
    public void put(Path local, String location) {
        note(location);
        storage.put(local, location);
    }

    @Override
    public Path stagingFolder(String location) {
        return ScratchFolder.in(tempFolder).path();
    }

    void requireOpen() {
        if (journal != null) {
            journal.requireOpen(storage);
        }
    }

    void discardAll(Environment environment) {
        Cleanup.discard(storage, environment, files);
        Cleanup.discard(storage, environment, notes);
    }

    private void note(String location) {
        if (journal == null) {
            throw new IllegalStateException("A task that names no table to write for writes " + location + ".");
        }
        notes.add(journal.note(storage, attempt, count.getAndIncrement(), location));
        files.add(location);
    }
}
