package dev.serac.engine.internal.port;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.data.DataEngine;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.read.PositionSql;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.engine.internal.write.RowSpool;
import dev.serac.engine.internal.write.TableWriter;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The port to data files, on DuckDB. Thread-safe. */
public record DuckDbDataEngine(Engine engine) implements DataEngine {
    @Override
    public Stream<List<@Nullable Object>> read(
            TableMetadata table, List<ScanTask> tasks, List<Field> columns, Expr filter) {
        Workspace workspace = engine.workspace(ZoneOffset.UTC);
        try {
            return workspace
                    .query(new TableRelation(workspace, table).select(tasks, columns, filter))
                    .rows()
                    .onClose(workspace::close);
        } catch (RuntimeException e) {
            workspace.close();
            throw e;
        }
    }

    @Override
    public List<ContentFile> write(WriteSpec spec, Iterator<List<@Nullable Object>> rows) {
        try (Workspace workspace = engine.workspace(ZoneOffset.UTC)) {
            return new TableWriter(workspace, spec).write(RowSpool.select(workspace, spec.columns(), rows));
        }
    }

    @Override
    public Map<String, PositionSet> readPositions(
            TableMetadata table, Collection<ContentFile> deletes, Predicate<String> dataFiles) {
        try (Workspace workspace = engine.workspace(ZoneOffset.UTC)) {
            return PositionSql.read(workspace, table, deletes, dataFiles);
        }
    }

    @Override
    public DataEngine forManySmallFiles() {
        return engine.converter().dataEngine(engine.storage(), engine.environment());
    }

    @Override
    public List<ContentFile> writePositions(
            TableMetadata table, Partition partition, Map<String, PositionSet> positions) {
        try (Workspace workspace = engine.serialWorkspace()) {
            List<String> paths =
                    positions.keySet().stream().sorted(Values::compare).toList();
            String rows = PositionSql.load(
                    workspace,
                    paths.stream()
                            .map(path -> requireNonNull(positions.get(path)))
                            .toList());
            return new TableWriter(workspace, WriteSpec.forPositionDeletes(table, partition.specId()))
                    .writePartition(
                            partition,
                            "SELECT " + Sql.pick(Types.STRING, paths, "file") + " AS file_path, pos FROM " + rows);
        }
    }
}
