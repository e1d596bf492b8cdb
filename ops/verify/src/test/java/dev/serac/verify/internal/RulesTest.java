package dev.serac.verify.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.Scan;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.PartitionSummary;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.Verify;
import dev.serac.maintenance.internal.rewrite.PositionDeleteRewrite;
import dev.serac.maintenance.internal.upkeep.stats.PartitionCounts;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.SortField;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import dev.serac.schema.Types;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each rule has damage that breaks it, and where its remedy is a repair, the repair ends it. */
class RulesTest extends DamageCase {
    private static final Field ID = Field.optional("id", Types.INT).withId(1);
    private static final Field PART = Field.optional("part", Types.STRING).withId(2);

    @ParameterizedTest
    @EnumSource(Rule.class)
    void firesOnItsDamageAndItsRemedyWorks(Rule rule) {
        sound(rule == Rule.POSITIONS_SORTED ? 2 : 3);
        assertThat(verify(true).isSound()).isTrue();
        damageFor(rule).run();

        boolean deep = rule.compareTo(Rule.RECORD_COUNT) >= 0;
        Verify.Finding finding = verify(deep).findings().stream()
                .filter(found -> found.rule().equals(rule.toString()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("only " + verify(true)));
        assertThat(finding.file()).startsWith("file:");
        if (rule.compareTo(Rule.SNAPSHOT_FIELDS) >= 0 && rule != Rule.SNAPSHOT_ANCESTRY) {
            assertThat(finding.snapshots()).contains(head());
            assertThat(finding.refs()).containsExactly("main");
        }
        if (finding.remedy().contains("--repair")) {
            Set<Path> before = stored().keySet();
            Repair.Plan plan = repair().deep(deep)
                    .rollBack(finding.remedy().contains("--roll-back"))
                    .plan();
            assertThat(plan.remaining()).isEmpty();
            plan.commit();
            assertThat(findingsOfMain()).isEmpty();
            assertThat(ids()).doesNotHaveDuplicates().contains(2, 4, 6, 7, 8);
            assertThat(stored().keySet()).containsAll(before);
        }
    }

    @Test
    void rewritingPositionDeletesSortsThem() {
        sound(2);
        damageFor(Rule.POSITIONS_SORTED).run();
        new PositionDeleteRewrite(job(T)).option("rewrite-all", "true").execute();
        assertThat(findingsOfMain()).isEmpty();
    }

    @Test
    void theManualListsEachRule() throws IOException {
        assertThat(Files.readAllLines(Path.of("../../docs/verify.md")).stream()
                        .dropWhile(line -> !line.equals("## Rules"))
                        .filter(line -> line.startsWith("| `"))
                        .map(line -> line.substring(3, line.indexOf('`', 3))))
                .containsExactlyElementsOf(
                        Arrays.stream(Rule.values()).map(Rule::toString).toList());
    }

    private Runnable damageFor(Rule rule) {
        return switch (rule) {
            case METADATA_READABLE -> () -> cutInHalf(table().fileLocation());
            case UNIQUE_IDS ->
                () -> replaceText(
                        table().fileLocation(),
                        "\"sort-orders\":[",
                        "\"sort-orders\":[{\"order-id\":0,\"fields\":[]},");
            case REF_RESOLVES -> () -> setInMetadata(Map.of("snapshot-id", 7, "type", "tag"), "refs", "lost");
            case MAIN_BRANCH -> () -> setInMetadata(current().parentId(), "current-snapshot-id");
            case REF_RETENTION -> () -> setInMetadata(0, "refs", "main", "min-snapshots-to-keep");
            case TABLE_UUID -> () -> setInMetadata("none", "table-uuid");
            case SCHEMA_VALID -> () -> setInMetadata("part", "schemas", 0, "fields", 0, "name");
            case SCHEMA_EVOLUTION ->
                () -> update(
                        new Update.AddSchema(new Schema(1, List.of(ID.withType(Types.STRING), PART), List.of())),
                        new Update.SetCurrentSchema(1));
            case LAST_COLUMN_ID -> () -> setInMetadata(1, "last-column-id");
            case PARTITION_SPEC_VALID -> () -> setInMetadata("hour", "partition-specs", 0, "fields", 0, "transform");
            case LAST_PARTITION_ID -> () -> setInMetadata(999, "last-partition-id");
            case SORT_ORDER_VALID ->
                () -> {
                    sortByIdDescending();
                    setInMetadata(7, "sort-orders", -1, "fields", 0, "source-id");
                };
            case NAME_MAPPING_VALID -> () -> setInMetadata("[{", "properties", "schema.name-mapping.default");
            case LOG_ORDER -> () -> setInMetadata(1, "snapshot-log", -1, "timestamp-ms");
            case SNAPSHOT_LOG -> () -> setInMetadata(current().parentId(), "snapshot-log", -1, "snapshot-id");
            case LAST_SEQUENCE_NUMBER -> () -> setInMetadata(2, "last-sequence-number");
            case NEXT_ROW_ID -> () -> setInMetadata(7, "next-row-id");
            case SNAPSHOT_FIELDS -> () -> setInMetadata("shuffle", "snapshots", -1, "summary", "operation");
            case SNAPSHOT_ANCESTRY -> () -> setInMetadata(head(), "snapshots", 0, "parent-snapshot-id");
            case SNAPSHOT_SEQUENCE -> () -> setInMetadata(2, "snapshots", -1, "sequence-number");
            case SNAPSHOT_ROW_IDS ->
                () -> {
                    append(9, 11);
                    setInMetadata(7, "snapshots", -1, "first-row-id");
                };
            case SNAPSHOT_OPERATION -> () -> setInMetadata("append", "snapshots", -1, "summary", "operation");
            case SUMMARY_CHANGES -> () -> setInMetadata("3", "snapshots", -1, "summary", "added-records");
            case SUMMARY_TOTALS -> () -> setInMetadata("80", "snapshots", -1, "summary", "total-records");
            case CHANGES_RECORDED -> () -> editList(manifests -> manifests.remove(manifests.size() - 1));
            case FILE_EXISTS -> () -> storage.delete(current().manifestList());
            case FILE_SIZE -> () -> addAs(file -> file.movedTo(file.path(), file.sizeInBytes() + 1));
            case FILE_READABLE -> () -> cutInHalf(manifests().get(0).path());
            case AVRO_FIELD_IDS -> () -> replaceText(manifests().get(0).path(), "\"field-id\":103", "\"field-xx\":103");
            case MANIFEST_LISTED_ONCE -> () -> editList(manifests -> manifests.add(manifests.get(1)));
            case MANIFEST_SPEC -> () -> addListedAs(manifest -> listed(manifest, 7, 4, 4, manifest.partitions()));
            case MANIFEST_HEADER ->
                () -> replaceText(manifests().get(0).path(), "partition-spec-id", "partition-spec-xx");
            case MANIFEST_SEQUENCE -> () -> addListedAs(manifest -> listed(manifest, 0, 5, 4, manifest.partitions()));
            case MANIFEST_MIN_SEQUENCE ->
                () -> addListedAs(manifest -> listed(manifest, 0, 4, 5, manifest.partitions()));
            case MANIFEST_COUNTS -> () -> addListedAs(manifest -> manifest.withCounts(ManifestFile.Counts.NONE));
            case MANIFEST_PARTITIONS ->
                () -> addListedAs(
                        manifest -> listed(manifest, 0, 4, 4, List.of(new PartitionSummary(true, false, null, null))));
            case MANIFEST_ROW_IDS -> () -> addListedAs(manifest -> manifest.withFirstRowId(null));
            case FORMAT_VERSION -> () -> addDeletes(positionFile(oldestIn("b"), 0));
            case ENTRY_FIELDS ->
                () -> addDeletes(vectorFor(oldestIn("b"), 0)
                        .withScope(new ContentFile.DeleteScope(
                                List.of(), oldestIn("b").path(), 4L, 4000L)));
            case ENTRY_SEQUENCE ->
                () -> commitEntries(Snapshot.Operation.APPEND, 40, write(T, 9).get(0));
            case ENTRY_STABLE ->
                () -> editList(manifests -> manifests.replaceAll(manifest ->
                        manifest.holdsDeletes() ? manifest : manifest.withFirstRowId(4 - manifest.firstRowId())));
            case EQUALITY_IDS ->
                () -> addDeletes(keyFile().withScope(new ContentFile.DeleteScope(List.of(7), null, null, null)));
            case SPLIT_OFFSETS -> () -> addAs(file -> withLayout(file, List.of(40L, 4L), null));
            case METRICS_CONSISTENT -> () -> addAs(file -> withIds(file, 0, 11, 9));
            case FILE_LISTED_ONCE -> () -> add(oldestIn("b"));
            case FILE_SPELLED_ONCE ->
                () -> add(oldestIn("b")
                        .movedTo(
                                oldestIn("b").path().replace("file://", "file:"),
                                oldestIn("b").sizeInBytes()));
            case ONE_VECTOR -> () -> addDeletes(vectorFor(oldestIn("a"), 1));
            case VECTOR_TARGET -> () -> addDeletes(vectorFor(write(T, 9).get(0), 0));
            case DELETE_SCOPE ->
                () -> addDeletes(vectorFor(oldestIn("b"), 0).withPartition(new Partition(0, List.of("a"))));
            case ROW_ID_RANGES -> () -> addListedAs(manifest -> manifest.withFirstRowId(1L));
            case RECORD_COUNT -> () -> addAs(file -> withRows(file, 1));
            case COLUMN_TYPES -> () -> add(fileOf(List.of(ID.withType(Types.STRING)), List.of(List.of("nine"))));
            case REQUIRED_VALUES ->
                () -> {
                    add(fileOf(List.of(ID), List.of(Collections.singletonList(null))));
                    setInMetadata(true, "schemas", 0, "fields", 0, "required");
                };
            case COLUMN_COUNTS -> () -> addAs(file -> withIds(file, 1, 9, 11));
            case COLUMN_BOUNDS -> () -> addAs(file -> withIds(file, 0, 9, 10));
            case PARTITION_VALUES -> () -> addAs(file -> file.withPartition(new Partition(0, List.of("b"))));
            case ROWS_SORTED ->
                () -> {
                    sortByIdDescending();
                    addAs(file -> withLayout(file, List.of(), 1));
                };
            case ROW_LINEAGE -> () -> add(fileOf(List.of(ID, ReservedFields.ROW_ID), List.of(List.of(9, 900L))));
            case ROW_IDS_UNIQUE ->
                () -> add(fileOf(
                        List.of(ID, ReservedFields.ROW_ID),
                        List.of(List.of(9, oldestIn("b").firstRowId()))));
            case POSITIONS_SORTED -> () -> addDeletes(positionFile(oldestIn("b"), 1, 0));
            case POSITIONS_IN_FILE -> () -> addDeletes(vectorFor(oldestIn("b"), 2));
            case VECTOR_BLOB ->
                () -> {
                    ContentFile vector = files(ContentFile::isVector).get(0);
                    flip(vector.path(), vector.scope().offset() + vector.contentSize() - 5);
                };
            case VECTOR_KEEPS_DELETES ->
                () -> {
                    ContentFile data = oldestIn("a");
                    tables.apply(
                            T,
                            FileChange.mergeOnReadDelete(
                                    Destination.MAIN,
                                    Read.of(Scan.of(table()), Read.Isolation.SNAPSHOT),
                                    new FileChange.Files(
                                            List.of(vectorFor(data, 1)),
                                            files(file -> data.path().equals(file.target())),
                                            List.of(data))));
                };
            case STATISTICS_CONTENT ->
                () -> {
                    new PartitionCounts(job(T)).execute();
                    StatisticsFile earlier = table().partitionStatistics().get(0);
                    update(new Update.SetPartitionStatistics(
                            append(9), new StatisticsFile(head(), earlier.path(), earlier.sizeInBytes(), Map.of())));
                };
        };
    }

    private void sortByIdDescending() {
        update(
                new Update.AddSortOrder(
                        new SortOrder(1, List.of(new SortField(List.of(1), Transform.IDENTITY, false, false)))),
                new Update.SetDefaultSortOrder(1));
    }

    private ContentFile keyFile() {
        return writer.write(
                        WriteSpec.forEqualityDeletes(table(), List.of(1, 2), 0),
                        List.of(List.<Object>of(9, "a")).iterator())
                .get(0);
    }

    private ContentFile positionFile(ContentFile data, long... positions) {
        ContentFile file = fileOf(
                ReservedFields.POSITION_DELETE,
                Arrays.stream(positions)
                        .mapToObj(position -> List.<Object>of(data.path(), position))
                        .toList());
        return new ContentFile(
                FileContent.POSITION_DELETES,
                file.path(),
                file.format(),
                data.partition(),
                positions.length,
                file.sizeInBytes(),
                Metrics.NONE,
                ContentFile.Layout.UNKNOWN,
                ContentFile.DeleteScope.NONE,
                null);
    }
}
