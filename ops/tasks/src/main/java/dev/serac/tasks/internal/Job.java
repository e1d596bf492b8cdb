package dev.serac.tasks.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Tables;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.metadata.TableMetadata;

/** A table to work on, and all that a procedure needs for it. The table need not exist yet for procedures that create one. */
public record Job(Tables tables, TableName name, Engine engine, TaskRunner runner, Progress progress) {
    /** A job on the storage of the table's catalog. */
    public static Job of(
            Tables tables, TableName name, Engine anyEngine, TaskRunner.Factory runners, Progress progress) {
        Engine engine = anyEngine.over(tables.catalog().storageOf(name));
        return new Job(tables, name, engine, runners.runnerFor(tables.catalog(), name, engine), progress);
    }

    /** The same with tasks that run on this machine. */
    public static Job local(Tables tables, TableName name, Engine anyEngine, Progress progress) {
        return of(tables, name, anyEngine, TaskRunner.Factory.LOCAL, progress);
    }

    /** The same on other storage, which only this machine is known to reach. */
    public Job over(Storage other) {
        return new Job(tables, name, engine.over(other), new LocalTaskRunner(engine.over(other)), progress);
    }

    /** The table as it is now. */
    public TableMetadata load() {
        return tables.load(name);
    }

    public Storage storage() {
        return engine.storage();
    }

    public Environment environment() {
        return engine.environment();
    }
}
