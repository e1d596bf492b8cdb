package dev.serac.rows.internal;

import static dev.serac.rows.internal.RowSamples.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.data.FileSummary;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.evolve.SchemaChanges;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.manifest.UnifiedPartition;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.value.BoundingBox;
import dev.serac.schema.Field;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@FieldSource("dev.serac.rows.internal.RowSamples#FORMATS")
class RowsEngineTest {
    private static final List<Field> COLUMNS =
            List.of(Field.required("id", Types.INT), Field.optional("name", Types.STRING));

    private final FileFormat format;

    @TempDir
    Path warehouse;

    RowsEngineTest(FileFormat format) {
        this.format = format;
    }

    @Test
    void writesOneFileAPartitionHoweverManyAreInterleaved() throws IOException {
        int partitions = FanOutWriter.MOST_OPEN_FILES + 20;
        try (ScratchTable table = new ScratchTable(warehouse, COLUMNS, List.of(Term.identity("name")), format)) {
            List<List<Object>> rows = IntStream.range(0, 3 * partitions)
                    .mapToObj(n -> row(n, n % partitions == 0 ? null : "a/" + n % partitions))
                    .toList();
            assertThat(table.append(rows))
                    .hasSize(partitions)
                    .allMatch(file -> file.recordCount() == 3 && file.layout().sortOrderId() == 0);
            assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows);
            assertThat(dataFiles(table)).hasSize(partitions);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, 1_000_000})
    void rollsNearTheTargetSize(int target) {
        Random random = new Random(1);
        try (ScratchTable table = new ScratchTable(
                warehouse, COLUMNS, List.of(), format, "write.target-file-size-bytes", String.valueOf(target))) {
            List<ContentFile> files = table.append(IntStream.range(0, target / 4)
                    .mapToObj(n -> row(n, "compressible text " + random.nextLong()))
                    .toList());
            assertThat(files.subList(0, files.size() - 1))
                    .hasSizeGreaterThan(1)
                    .allSatisfy(file -> assertThat(file.sizeInBytes())
                            .isEqualTo(table.storage.size(file.path()))
                            .isBetween(target * 8L / 10, target * 12L / 10));
            assertThat(files.stream().mapToLong(ContentFile::recordCount).sum()).isEqualTo(target / 4);
        }
    }

    @Test
    void aFailedWriteLeavesNoFile() throws IOException {
        try (ScratchTable table =
                new ScratchTable(warehouse, COLUMNS, List.of(), format, "write.target-file-size-bytes", "2000")) {
            List<List<Object>> rows = IntStream.range(0, 1500)
                    .mapToObj(n -> row(n == 1499 ? null : n, "n" + n * 7919L * n))
                    .toList();
            assertThatThrownBy(() -> table.append(rows))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("'id' is required");
            assertThat(dataFiles(table)).isEmpty();
        }
    }

    @Test
    void equalityDeletesAreNullSafeAndOutliveTheirKey() {
        List<Field> columns = List.of(
                Field.required("id", Types.INT),
                Field.optional(
                        "s", Types.struct(Field.optional("key", Types.INT), Field.optional("other", Types.INT))));
        try (ScratchTable table = new ScratchTable(warehouse, columns, List.of(), format)) {
            table.append(List.of(row(1, row(1, 0)), row(2, row(2, 0)), row(3, row(null, 0)), row(4, null)));
            WriteSpec keys = WriteSpec.forEqualityDeletes(
                    table.metadata(), List.of(table.column("s.key").id()), 0);
            table.apply(FileChange.upsert(
                    Destination.MAIN,
                    table.engine.write(
                            keys, List.of(row(row(1)), row(row((Object) null))).iterator())));
            table.apply(SchemaChanges.of(List.of(schema -> schema.setType("s.key", Types.LONG))));
            table.append(List.of(row(5, row(1L, 0))));
            assertThat(table.read()).containsExactlyInAnyOrder(row(2, row(2L, 0)), row(5, row(1L, 0)));
            table.apply(SchemaChanges.of(List.of(schema -> schema.drop("s.key"))));
            assertThat(table.read()).containsExactlyInAnyOrder(row(2, row(0)), row(5, row(0)));
            assertThat(table.read(List.of(), Expr.TRUE)).containsExactly(row(), row());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void hidesPositionsAndFillsReservedColumns(String version) {
        try (ScratchTable table = new ScratchTable(
                warehouse, COLUMNS, List.of(Term.truncate(1, "name")), format, "format-version", version)) {
            ContentFile file = table.append(List.of(row(1, "aa"), row(2, "ab"), row(3, "ac"), row(4, "ad")))
                    .get(0);
            PositionSet second = new PositionSet();
            second.add(1);
            List<ContentFile> deletes = new PositionDeletes(
                            table.metadata(), table.storage, table.engine, table.environment)
                    .write(Map.of(file, second));
            table.apply(FileChange.mergeOnReadDelete(
                    Destination.MAIN,
                    Read.of(Scan.of(table.metadata()), Read.Isolation.SNAPSHOT),
                    new FileChange.Files(deletes, List.of(), List.of(file))));

            List<Field> columns = List.of(
                    ReservedFields.FILE,
                    ReservedFields.POSITION,
                    ReservedFields.SPEC_ID,
                    ReservedFields.partition(new UnifiedPartition(table.metadata()).type()),
                    ReservedFields.ROW_ID,
                    ReservedFields.LAST_UPDATED);
            boolean lineage = version.equals("3");
            assertThat(table.read(columns, Condition.of(table.column("id"), Condition.Op.IN, 2, 3)))
                    .containsExactly(row(file.path(), 2L, 0, row("a"), lineage ? 2L : null, lineage ? 1L : null));
            assertThat(table.engine.readPositions(table.metadata(), deletes, path -> true).get(file.path()).stream())
                    .containsExactly(1L);
            assertThat(table.engine.readPositions(table.metadata(), deletes, path -> false))
                    .isEmpty();
        }
    }

    @Test
    void storedLineageWinsOverInherited() {
        try (ScratchTable table = new ScratchTable(warehouse, COLUMNS, List.of(), format)) {
            table.apply(FileChange.append(
                    Destination.MAIN,
                    table.engine.write(
                            WriteSpec.forRewrite(table.metadata()),
                            List.of(row(1, "a", 70L, 80L), row(2, "b", null, null))
                                    .iterator())));
            assertThat(table.read(ReservedFields.LINEAGE, Expr.TRUE)).containsExactly(row(70L, 80L), row(1L, 1L));
        }
    }

    @Test
    void fillsMissingColumnsFromThePartitionAndDefaults() {
        try (ScratchTable table = new ScratchTable(warehouse, COLUMNS, List.of(Term.identity("name")), format)) {
            WriteSpec spec = WriteSpec.forData(table.metadata());
            Path imported = warehouse.resolve("imported");
            FileSummary summary =
                    RowSamples.write(imported, format, List.of(table.column("id")), Map.of(), List.of(row(1)));
            table.apply(FileChange.append(
                    Destination.MAIN,
                    List.of(spec.describe(
                            imported.toString(),
                            new Partition(0, List.of("x")),
                            imported.toFile().length(),
                            summary))));
            table.apply(SchemaChanges.of(List.of(schema ->
                    schema.add(null, Field.optional("region", Types.STRING).withDefault("eu")))));
            assertThat(table.read()).containsExactly(row(1, "x", "eu"));
            assertThat(table.read(List.of(), Condition.of(table.column("region"), Condition.Op.IS_NULL)))
                    .isEmpty();
        }
    }

    @Test
    void filtersWithThreeValuedLogicAndByBoundingBox() {
        try (ScratchTable table = new ScratchTable(
                warehouse,
                List.of(Field.optional("n", Types.INT), Field.optional("g", Types.GEOGRAPHY)),
                List.of(),
                format)) {
            table.append(List.of(
                    row(8, RowSamples.wkb("POINT (179 0)")), row(9, RowSamples.wkb("POINT (0 0)")), row(null, null)));
            List<Field> n = List.of(table.column("n"));
            assertThat(table.read(n, Condition.of(n.get(0), Condition.Op.NOT_IN, 8)))
                    .containsExactly(row(9));
            assertThat(table.read(
                            n,
                            Condition.of(
                                    table.column("g"), Condition.Op.INTERSECTS, new BoundingBox(170, -1, -170, 1))))
                    .containsExactly(row(8));
        }
    }

    @Test
    void noticesAFileWithOtherRowsThanItsManifestRecords() {
        try (ScratchTable table = new ScratchTable(warehouse, COLUMNS, List.of(), format)) {
            String path = table.append(List.of(row(1, "a"), row(2, "b"))).get(0).path();
            RowSamples.write(
                    table.storage.localPath(path),
                    format,
                    table.metadata().schema().columns(),
                    Map.of(),
                    List.of(row(1, "a")));
            assertThatThrownBy(table::read)
                    .isInstanceOf(DamagedFileException.class)
                    .hasMessageContainingAll(path, "records 2");
        }
    }

    private static List<Path> dataFiles(ScratchTable table) throws IOException {
        try (Stream<Path> paths =
                Files.walk(table.storage.localPath(new TableLocations(table.metadata()).dataFolder()))) {
            return paths.filter(path -> Files.isRegularFile(path)
                            || path.getFileName().toString().startsWith("staging"))
                    .toList();
        }
    }
}
