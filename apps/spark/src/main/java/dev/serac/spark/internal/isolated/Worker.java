package dev.serac.spark.internal.isolated;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.EngineSettings;
import dev.serac.engine.internal.cache.CacheSettings;
import dev.serac.error.InvalidInputException;
import dev.serac.rows.internal.RowFileConverter;
import dev.serac.spark.internal.bridge.SeracEntryPoint;
import dev.serac.tasks.internal.FileReferenceSort;
import dev.serac.tasks.internal.NumberedTask;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import dev.serac.tasks.internal.UnusedFileJoin;
import dev.serac.tasks.internal.json.Wire;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjIntConsumer;

/** Runs attempts on an executor, each with an engine of its own that keeps to its share of cores, memory and disk. Thread-safe. */
final class Worker {
    private static final int WATCH_MILLIS = 100;
    private static final long CACHE_BYTES = 2L << 30;

    private interface Work {
        Object on(Object task, Engine engine, Progress progress);
    }

    private record Opened(Context context, Wire wire) {}

    private final OpenStorages sites = new OpenStorages();
    private final MemoryPool memory = new MemoryPool();

    /** By identity. Spark hands the tasks of an executor the same array. */
    private final Map<byte[], Opened> contexts = Collections.synchronizedMap(new WeakHashMap<>());

    byte[] run(SeracEntryPoint.Attempt attempt, byte[] task, Iterator<byte[]> chunks) {
        AttemptResult reply = attempt(attempt, task, (value, engine, progress) -> {
            if (value instanceof NumberedTask<?> numbered) {
                return numbered.run(
                        engine,
                        progress,
                        e -> attempt.mayRetry() && Failure.of(e).isOfTheMachine());
            }
            if (value instanceof Task<?> plain) {
                return plain.run(engine, progress);
            }
            try (FileReferenceSort mentions =
                    new FileReferenceSort(engine.settings().tempFolder())) {
                chunks.forEachRemaining(chunk -> Chunks.read(chunk, mentions::add));
                return ((UnusedFileJoin.Judge<?>) value).judge(engine, progress, mentions);
            }
        });
        // A full disk, or an executor that is shutting down, says nothing about the task.
        if (reply.failure() != null && attempt.mayRetry() && reply.failure().isOfTheMachine()) {
            throw reply.failure().forSpark();
        }
        return new Wire().write(reply);
    }

    void emit(SeracEntryPoint.Attempt attempt, byte[] source, int parts, ObjIntConsumer<byte[]> sink) {
        AttemptResult reply = attempt(attempt, source, (value, engine, progress) -> {
            Chunks chunks = new Chunks(parts, sink);
            ((UnusedFileJoin.Source) value).emit(engine, progress, chunks::add);
            chunks.flush();
            return true;
        });
        if (reply.failure() != null) {
            throw reply.failure().forSpark();
        }
    }

    private AttemptResult attempt(SeracEntryPoint.Attempt attempt, byte[] task, Work work) {
        String id = UUID.randomUUID().toString();
        List<String> notices = new CopyOnWriteArrayList<>();
        AtomicLong done = new AtomicLong();
        Progress progress = new Progress((step, units, total) -> done.set(units));
        if (MemoryPool.tasksAtOnce(attempt) < attempt.slots()) {
            notices.add("An executor with " + attempt.slots() + " slots has the memory to run "
                    + MemoryPool.tasksAtOnce(attempt)
                    + " of Serac's tasks at once. Raise spark.executor.memoryOverhead to 2g for each core.");
        }
        memory.enter(attempt);
        ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor(Environment.daemons("serac-watch"));
        ExecutorService threads = Executors.newFixedThreadPool(attempt.threads(), Environment.daemons("serac-worker"));
        try (ScratchFolder scratch = ScratchFolder.in(attempt.tempFolder())) {
            Future<?> unused = watch.scheduleWithFixedDelay(
                    () -> {
                        if (attempt.killed().getAsBoolean()) {
                            progress.cancel();
                        }
                    },
                    0,
                    WATCH_MILLIS,
                    TimeUnit.MILLISECONDS);
            Opened opened = contexts.computeIfAbsent(attempt.context(), Worker::open);
            Environment environment = Environment.system(threads, attempt.threads(), notices::add);
            EngineSettings settings = new EngineSettings(
                    MemoryPool.bytesEach(attempt),
                    attempt.threads(),
                    scratch.path(),
                    new CacheSettings(null, CACHE_BYTES));
            Object result = sites.use(opened.context.site(), attempt.tempFolder(), storage -> {
                requireWitness(opened.context, storage);
                AttemptStorage own = new AttemptStorage(storage, opened.context.journal(), id, scratch.path());
                try (Engine engine = new Engine(settings, own, new RowFileConverter(), environment)) {
                    own.requireOpen();
                    Object value = work.on(opened.wire.read(task), engine, progress);
                    own.requireOpen();
                    return value;
                } catch (RuntimeException e) {
                    own.discardAll(environment);
                    throw e;
                }
            });
            return new AttemptResult(id, result, null, done.get(), notices);
        } catch (RuntimeException e) {
            return new AttemptResult(id, null, Failure.of(e), 0, notices);
        } finally {
            watch.shutdownNow();
            threads.shutdown();
            memory.leave();
        }
    }

    private static Opened open(byte[] shared) {
        Context context = new Wire().read(shared);
        return new Opened(context, Wire.withTables(context.tables().array()));
    }

    /** Without the folder, every file would seem to be missing, or to have been deleted. */
    private static void requireWitness(Context context, Storage storage) {
        if (context.witness() != null && !storage.exists(context.witness())) {
            throw new InvalidInputException("An executor does not see the table's folder " + context.witness()
                    + ". Keep the table in an object store, or in a folder that all machines share.");
        }
    }
}
