package dev.serac.format.internal;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.manifest.ManifestReader;
import dev.serac.format.internal.manifest.ManifestWriter;
import dev.serac.format.internal.manifest.MetricsPolicy;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** Table metadata and files that exist only in memory. */
final class SampleTables {
    private SampleTables() {}

    static Field column(int id, Type type) {
        return Field.optional("c" + id, type).withId(id);
    }

    /** A table whose first columns are partitioned by the given transforms. */
    static TableMetadata table(int version, List<Field> columns, Transform... transforms) {
        List<PartitionField> fields = IntStream.range(0, transforms.length)
                .mapToObj(i -> new PartitionField(List.of(columns.get(i).id()), 1000 + i, "p" + i, transforms[i]))
                .toList();
        return Commit.of(
                        null,
                        List.of(
                                new Update.AssignUuid(new UUID(1, 2).toString()),
                                new Update.UpgradeFormatVersion(version),
                                new Update.SetLocation("/t"),
                                new Update.AddSchema(Schema.of(columns)),
                                new Update.SetCurrentSchema(0),
                                new Update.AddSpec(new PartitionSpec(0, fields)),
                                new Update.SetDefaultSpec(0),
                                new Update.AddSortOrder(SortOrder.UNSORTED)))
                .applyTo(null, 1000);
    }

    static ContentFile data(String path, long rows, Metrics metrics, Object... partition) {
        return new ContentFile(
                FileContent.DATA,
                path,
                FileFormat.PARQUET,
                new Partition(0, Arrays.asList(partition)),
                rows,
                100,
                metrics,
                ContentFile.Layout.UNKNOWN,
                ContentFile.DeleteScope.NONE,
                null);
    }

    static Snapshot snapshot(int version, long id) {
        return new Snapshot(
                id,
                null,
                version == 1 ? 0 : id,
                2000,
                "/t/list",
                List.of(),
                Map.of("operation", "append"),
                0,
                version < 3 ? null : new Snapshot.RowIds(0, 5),
                Map.of());
    }

    static ManifestWriter.Written manifest(TableMetadata table, List<ManifestEntry> entries) {
        ManifestWriter writer = new ManifestWriter(
                "/t/manifest", table, 0, !entries.get(0).file().isData());
        entries.forEach(writer::add);
        return writer.finish(7);
    }

    static List<ManifestEntry> entries(TableMetadata table, byte[] bytes, ManifestFile manifest) {
        return ManifestReader.read(bytes, manifest, table.layout(0), id -> true, entry -> true);
    }

    /** A manifest after its way through a manifest list. */
    static ManifestFile listed(int version, ManifestFile manifest) {
        return ManifestLists.read(
                        ManifestLists.write("/t/list", version, snapshot(version, 7), List.of(manifest)), "/t/list", 7)
                .get(0);
    }

    static Metrics metrics(Field column, String mode, ColumnStats stats) {
        return new MetricsPolicy(List.of(column), Map.of("write.metadata.metrics.default", mode), SortOrder.UNSORTED)
                .apply(Map.of(column.id(), stats));
    }
}
