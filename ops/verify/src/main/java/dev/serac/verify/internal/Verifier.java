package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.SpillSort;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/**
 * Checks one version of a table. It reads each manifest list and manifest once, sorts what they say by file, and judges each
 * file for all snapshots together. Its memory grows with snapshots and manifests, and not with files.
 */
public final class Verifier {

    final Storage storage;
    final Environment environment;
    final CheckTask.Runner runner;
    final Progress progress;
    final SpillSort.Room room;

    Verifier(
            Storage storage, Environment environment, CheckTask.Runner runner, Progress progress, SpillSort.Room room) {
        this.storage = storage;
        this.environment = environment;
        this.runner = runner;
        this.progress = progress;
        this.room = room;
    }

    /** A verifier with no engine, and no threads but the environment's. It takes no time and no id from that. */
    public static Verifier plain(Storage storage, Environment environment) {
        return plain(storage, environment, SpillSort.Room.in(Path.of(System.getProperty("java.io.tmpdir"))));
    }

    static Verifier plain(Storage storage, Environment environment, SpillSort.Room room) {
        Progress progress = Progress.silent();
        CheckTask.Runner inTurn = new CheckTask.Runner() {
            @Override
            public <R> void run(List<? extends CheckTask<R>> checks, Consumer<R> results) {
                checks.forEach(check -> results.accept(check.run(storage, environment, progress)));
            }
        };
        return new Verifier(storage, environment, inTurn, progress, room);
    }

    static Verifier of(Job job) {
        CheckTask.Runner tasks = new CheckTask.Runner() {
            @Override
            public <R> void run(List<? extends CheckTask<R>> checks, Consumer<R> results) {
                job.runner().run(checks, Integer.MAX_VALUE, job.progress(), results);
            }
        };
        return new Verifier(
                job.storage(),
                job.environment(),
                tasks,
                job.progress(),
                SpillSort.Room.in(job.engine().settings().tempFolder()));
    }

    /** Every snapshot of a table that nobody is expiring, without reading its data. */
    public Report verify(TableMetadata table) {
        return verify(table, table.snapshots(), false);
    }

    public Report verify(TableMetadata table, Collection<Snapshot> snapshots, boolean deep) {
        return new VerificationRun(this, table, snapshots, deep).run();
    }
}
