package dev.serac.catalog.rest.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metadata.ViewCommit;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.format.internal.metadata.ViewUpdate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CommitJsonTest {
    private static final TableName NAME = TableName.of("db", "t");
    private static final String SCHEMA = """
            {"type":"struct","schema-id":0,"fields":[{"id":1,"name":"id","required":true,"type":"long"}]}""";
    private static final String CREATE = """
            {"action":"assign-uuid","uuid":"2cc52516-5e73-41f2-b139-545d41a4e151"},
            {"action":"upgrade-format-version","format-version":2},
            {"action":"add-schema","schema":%s},
            {"action":"set-current-schema","schema-id":-1},
            {"action":"add-spec","spec":{"spec-id":0,"fields":[]}},
            {"action":"set-default-spec","spec-id":-1},
            {"action":"add-sort-order","sort-order":{"order-id":0,"fields":[]}},
            {"action":"set-default-sort-order","sort-order-id":-1},
            {"action":"set-location","location":"/t"}""".formatted(SCHEMA);
    private static final String SNAPSHOT = """
            {"action":"add-snapshot","snapshot":{"sequence-number":1,"snapshot-id":7,"timestamp-ms":5,
              "summary":{"operation":"append"},"manifest-list":"/t/l.avro","schema-id":0,"key-id":"k"}}""";

    @Test
    void everyTableUpdateAndRequirementIsWrittenAsItWasRead() {
        String body = """
                {"identifier":{"namespace":["db"],"name":"t"},"requirements":[
                {"type":"assert-create"},{"type":"assert-table-uuid","uuid":"u"},
                {"type":"assert-ref-snapshot-id","ref":"main","snapshot-id":null},
                {"type":"assert-last-assigned-field-id","last-assigned-field-id":1},
                {"type":"assert-current-schema-id","current-schema-id":2},
                {"type":"assert-last-assigned-partition-id","last-assigned-partition-id":3},
                {"type":"assert-default-spec-id","default-spec-id":4},
                {"type":"assert-default-sort-order-id","default-sort-order-id":5}],
                "updates":[%s,%s,
                {"action":"set-snapshot-ref","ref-name":"b","snapshot-id":7,"type":"branch","max-ref-age-ms":9},
                {"action":"remove-snapshots","snapshot-ids":[2,1]},{"action":"remove-snapshot-ref","ref-name":"b"},
                {"action":"set-properties","updates":{"a":"b"}},{"action":"remove-properties","removals":["a"]},
                {"action":"set-statistics","snapshot-id":7,"statistics":{"snapshot-id":7,"statistics-path":"/s",
                  "file-size-in-bytes":1,"file-footer-size-in-bytes":1,"blob-metadata":[]}},
                {"action":"remove-statistics","snapshot-id":7},
                {"action":"set-partition-statistics","partition-statistics":{"snapshot-id":7,"statistics-path":"/p",
                  "file-size-in-bytes":1}},
                {"action":"remove-partition-statistics","snapshot-id":7},
                {"action":"remove-partition-specs","spec-ids":[1]},{"action":"remove-schemas","schema-ids":[1]},
                {"action":"add-encryption-key","encryption-key":{"key-id":"k","encrypted-key-metadata":"AA=="}},
                {"action":"remove-encryption-key","key-id":"k"}]}""".formatted(CREATE, SNAPSHOT);
        Commit commit = CommitJson.read(json(body));

        assertThat(commit.updates().stream().map(Object::getClass).distinct())
                .hasSize(Update.class.getPermittedSubclasses().length);
        assertThat(Json.parse(Json.write(CommitJson.write(NAME, commit)), "")).isEqualTo(Json.parse(body, ""));
    }

    @Test
    void everyViewUpdateIsWrittenAsItWasReadAndApplies() {
        String body = """
                {"identifier":{"namespace":["db"],"name":"t"},"requirements":[],"updates":[
                {"action":"assign-uuid","uuid":"2cc52516-5e73-41f2-b139-545d41a4e151"},
                {"action":"upgrade-format-version","format-version":1},{"action":"add-schema","schema":%s},
                {"action":"set-location","location":"/v"},{"action":"set-properties","updates":{"a":"b","c":"d"}},
                {"action":"remove-properties","removals":["a"]},
                {"action":"add-view-version","view-version":{"version-id":1,"timestamp-ms":3,"schema-id":-1,"summary":{},
                  "default-namespace":["db"],"representations":[{"type":"sql","sql":"SELECT 1","dialect":"Spark"}]}},
                {"action":"set-current-view-version","view-version-id":-1}]}""".formatted(SCHEMA);
        ViewCommit commit = CommitJson.readView(json(body));
        ViewMetadata view = ViewMetadata.read(commit.applyTo(null, 9).getBytes(UTF_8), "/v/1");

        assertThat(commit.updates()).hasSize(ViewUpdate.class.getPermittedSubclasses().length);
        assertThat(Json.parse(Json.write(CommitJson.write(NAME, commit)), "")).isEqualTo(Json.parse(body, ""));
        assertThat(view.properties()).isEqualTo(Map.of("c", "d"));
        assertThat(view.definition().sqlByDialect()).isEqualTo(Map.of("spark", "SELECT 1"));
    }

    @Test
    void anEqualSchemaIsReusedAndATakenIdAvoided() {
        TableMetadata table = apply(null, CREATE);
        String current = ",{\"action\":\"set-current-schema\",\"schema-id\":-1}";

        TableMetadata same = apply(table, addSchema(SCHEMA.replace("\"schema-id\":0", "\"schema-id\":4")) + current);
        TableMetadata other = apply(table, addSchema(SCHEMA.replace("\"id\",", "\"key\",")) + current);

        assertThat(same.schemas()).containsOnlyKeys(0);
        assertThat(other.schema().id()).isEqualTo(1);
        assertThat(other.schema().columns().get(0).name()).isEqualTo("key");
        assertThatThrownBy(() -> apply(table, current.substring(1))).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void aSpecKeepsItsIdBesideASnapshotWhoseManifestsMayNameIt() {
        TableMetadata table = apply(null, CREATE);
        String spec = """
                {"action":"add-spec","spec":{"spec-id":0,"fields":[{"name":"id","source-id":1,"transform":"identity"}]}}""";

        assertThat(apply(table, spec).spec(1).fields().get(0).id()).isEqualTo(1000);
        assertThatThrownBy(() -> apply(table, spec + "," + SNAPSHOT)).isInstanceOf(StaleCommitException.class);
    }

    @Test
    void theLastSequenceNumberNeverGoesDown() {
        TableMetadata table = apply(null, CREATE + "," + SNAPSHOT.replace("number\":1", "number\":5"));
        String older = SNAPSHOT.replace(":7,", ":8,");

        assertThat(apply(table, older).lastSequenceNumber()).isEqualTo(5);
        assertThatThrownBy(() -> apply(table, older.replace(":8,", ":8,\"parent-snapshot-id\":7,")))
                .isInstanceOf(StaleCommitException.class);
    }

    @Test
    void encryptionKeysSurviveTheFile() {
        TableMetadata table = apply(null, CREATE + """
                ,{"action":"add-encryption-key","encryption-key":{"key-id":"k","encrypted-key-metadata":"AA=="}}""");
        TableMetadata read = MetadataReader.read(MetadataWriter.toJson(table).getBytes(UTF_8), "/t/1");

        assertThat(read.encryptionKeys())
                .containsExactlyElementsOf(table.encryptionKeys())
                .hasSize(1);
        assertThat(apply(read, "{\"action\":\"remove-encryption-key\",\"key-id\":\"k\"}")
                        .isEncrypted())
                .isFalse();
    }

    @Test
    void namesSurviveAPath() {
        List<String> namespace = List.of("a b+c", "d/é%");

        assertThat(WireNames.levels(WireNames.decode(WireNames.encode(namespace, WireNames.SEPARATOR))))
                .isEqualTo(namespace);
        assertThat(Endpoint.LOAD_TABLE.path("p", "db", WireNames.encode("..")))
                .isEqualTo("/v1/p/namespaces/db/tables/%2E%2E");
    }

    private static String addSchema(String schema) {
        return "{\"action\":\"add-schema\",\"schema\":" + schema + "}";
    }

    private static TableMetadata apply(TableMetadata base, String updates) {
        return CommitJson.read(json("{\"updates\":[" + updates + "]}")).applyTo(base, 1);
    }

    private static JsonObject json(String text) {
        return JsonObject.ofRequest(Json.parse(text, ""));
    }
}
