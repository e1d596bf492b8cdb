package dev.serac.format.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.DamagedFileException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Transform;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataJsonTest {
    /** Every object has a field of a later spec. */
    private static final String FULL = """
      {"format-version":3,"table-uuid":"00000000-0000-0000-0000-000000000001","location":"/t","last-sequence-number":4,
       "last-updated-ms":1000,"last-column-id":6,"current-schema-id":0,"x":{"deep":[1,null,2.50]},
       "schemas":[{"type":"struct","schema-id":0,"x":1,"identifier-field-ids":[1],"fields":[
         {"id":1,"name":"id","required":true,"type":"long","doc":"key","x":2},
         {"id":2,"name":"m","required":false,"type":{"type":"map","x":3,"key-id":3,"key":"string","value-id":4,"value-required":false,
           "value":{"type":"list","x":4,"element-id":5,"element-required":true,"element":{"type":"struct","x":5,"fields":[
             {"id":6,"name":"price","required":false,"type":"decimal(9, 2)","initial-default":"1.50","write-default":"2.00","x":6}]}}}}]}],
       "default-spec-id":0,"last-partition-id":1000,
       "partition-specs":[{"spec-id":0,"x":7,"fields":[{"name":"b","transform":"bucket[4]","source-id":1,"field-id":1000,"x":8}]}],
       "default-sort-order-id":1,
       "sort-orders":[{"order-id":1,"x":9,"fields":[{"transform":"identity","source-id":1,"direction":"desc","null-order":"nulls-last","x":10}]}],
       "properties":{"k":"v"},"current-snapshot-id":9007199254740993,"next-row-id":5,
       "refs":{"main":{"snapshot-id":9007199254740993,"type":"branch","min-snapshots-to-keep":2,"x":11}},
       "snapshots":[{"snapshot-id":9007199254740993,"parent-snapshot-id":1,"sequence-number":4,"timestamp-ms":900,"manifest-list":"/t/l",
         "summary":{"operation":"append"},"schema-id":0,"first-row-id":0,"added-rows":5,"x":12}],
       "statistics":[{"snapshot-id":9007199254740993,"statistics-path":"/t/s","file-size-in-bytes":9,"blob-metadata":[],"x":13}],
       "partition-statistics":[{"snapshot-id":9007199254740993,"statistics-path":"/t/p","file-size-in-bytes":9,"x":14}],
       "snapshot-log":[{"timestamp-ms":900,"snapshot-id":9007199254740993,"x":15}],
       "metadata-log":[{"timestamp-ms":800,"metadata-file":"/t/old","x":16}]}""";

    /** Its history is in the form that the quick reader takes. */
    private static final String USUAL = FULL.replace(",\"x\":12", "").replace(",\"x\":15", "");

    private static TableMetadata read(String json) {
        return MetadataReader.read(json.getBytes(UTF_8), "/t/v1.json");
    }

    @Test
    void aCommitChangesOnlyWhatItMust() {
        TableMetadata table = MetadataReader.read(Compression.gzip(FULL.getBytes(UTF_8)), "/t/v1.json");
        TableMetadata next = Commit.of(table, List.of(new Update.SetProperties(Map.of("k", "w"))))
                .applyTo(table, 2000);
        String expected = FULL.replace("\"v\"", "\"w\"")
                .replace("\"last-updated-ms\":1000", "\"last-updated-ms\":2000")
                .replace("\"x\":16}", "\"x\":16},{\"timestamp-ms\":1000,\"metadata-file\":\"/t/v1.json\"}");
        assertThat(Json.parse(MetadataWriter.toJson(next), "ours")).isEqualTo(Json.parse(expected, "expected"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void eachVersionHasItsOwnFields(int version) {
        TableMetadata empty = SampleTables.table(version, List.of(SampleTables.column(1, Types.DATE)), Transform.MONTH);
        Snapshot snapshot = SampleTables.snapshot(version, 7);
        TableMetadata table = Commit.of(
                        empty,
                        List.of(new Update.AddSnapshot(snapshot), new Update.SetRef("main", SnapshotRef.branch(7))))
                .applyTo(empty, 3000);
        String json = MetadataWriter.toJson(table);
        assertThat(MetadataWriter.toJson(read(json))).isEqualTo(json);
        assertThat(read(json).currentSnapshot()).hasValue(snapshot);
        assertThat(read(MetadataWriter.toJson(empty)).currentSnapshot()).isEmpty();
        assertThat(Stream.of("schema", "partition-spec", "last-sequence-number", "next-row-id")
                        .filter(MetadataWriter.toTree(table)::containsKey))
                .isEqualTo(List.of(
                                List.of("schema", "partition-spec"),
                                List.of("last-sequence-number"),
                                List.of("last-sequence-number", "next-row-id"))
                        .get(version - 1));
    }

    @Test
    void theOldestFormOfVersion1Loads() {
        TableMetadata table = read("""
        {"format-version":1,"location":"/t","last-updated-ms":1,"last-column-id":1,
         "schema":{"type":"struct","fields":[{"id":1,"name":"a","required":false,"type":"int"}]},
         "partition-spec":[{"name":"a","transform":"identity","source-id":1}],
         "current-snapshot-id":3,"snapshots":[{"snapshot-id":3,"timestamp-ms":1,"manifests":["/t/m"]}]}""");
        assertThat(table.uuid()).isNull();
        assertThat(table.lastPartitionId()).isEqualTo(1000);
        assertThat(table.requireHead("main").manifests()).containsExactly("/t/m");
    }

    /** Each is a form that the quick reader of histories takes, or must leave to the tree's. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      "added-rows":5          | "added-rows":5
      "added-rows":5          | "x":{"snapshot-id":[1]},"y":null
      "added-rows":5          | "manifests":["/t/m"]
      "parent-snapshot-id":1  | "parent-snapshot-id" : -9223372036854775808
      "parent-snapshot-id":1  | "parent-snapshot-id":9223372036854775808
      "parent-snapshot-id":1  | "parent-snapshot-id":18446744073709551617
      "parent-snapshot-id":1  | "parent-snapshot-id":01
      "parent-snapshot-id":1  | "parent-snapshot-id":-null
      "manifest-list":"/t/l"  | "manifest-list":"/t/é\\"\\\\"
      "properties":{"k":"v"}  | "properties":{"snapshots":"]}\\"[,"}
      "metadata-log":[        | "snap\\u0073hot-log":[],"metadata-log":[
      "parent-snapshot-id":1  | "parent-snapshot-id":null
      "parent-snapshot-id":1  | "parent-snapshot-id":1.0
      "parent-snapshot-id":1  | "parent-snapshot-id":99999999999999999999
      "schema-id":0,"first    | "schema-id":4294967296,"first
      "first-row-id":0,       | "first-row-id":null,
      "added-rows":5          | "added-rows":5,"added-rows":6
      "timestamp-ms":900,"man | "man
      {"operation":"append"}  | null
      {"operation":"append"}  | {}
      {"operation":"append"}  | {"a":"1","\\u00e9\\n":"2","":"3"}
      {"operation":"append"}  | {"a":"1","b":"2","a":"3"}
      {"operation":"append"}  | {"a":1,"b":true}
      {"operation":"append"}  | {"a":null}
      "snapshots":[           | "snapshots":[7,
      "snapshots":[           | "snapshots":[{"snapshot-id":1,"timestamp-ms":1,"manifest-list":"l","summary":{"operation":"a","b":"c"}},
      "snapshots":[           | "snapshots":[{"snapshot-id":1,"timestamp-ms":1,"manifest-list":"l","summary":{"operatio":"a"}},
      "snapshot-log":[        | "snapshot-log":[{"snapshot-id":1},
      "snapshot-log":[        | "snapshot-log":null,"z":[
      """)
    void aFileReadsAsItsTreeDoes(String usual, String other) {
        assertThat(USUAL).contains(usual);
        assertReadsAsItsTree(USUAL.replace(usual, other).getBytes(UTF_8));
    }

    @Test
    void soDoesAFileWithAnyByteOfItsHistoryChangedOrCut() {
        byte[] usual = USUAL.getBytes(UTF_8);
        for (int at = USUAL.indexOf("\"refs\""); at < usual.length; at++) {
            assertReadsAsItsTree(Arrays.copyOf(usual, at));
            for (byte other : "\"\\{}[],:-.09e \n\0\177é".getBytes(UTF_8)) {
                byte[] changed = usual.clone();
                changed[at] = other;
                assertReadsAsItsTree(changed);
            }
        }
    }

    private static void assertReadsAsItsTree(byte[] json) {
        assertThat(outcomeOf(() -> MetadataReader.read(json, "/t/v1.json")))
                .as(() -> new String(json, UTF_8))
                .isEqualTo(outcomeOf(() -> MetadataReader.fromTree(Json.parse(json, "/t/v1.json"), "/t/v1.json")));
    }

    @Test
    void aLongSummaryKeepsItsOrder() {
        List<String> names = IntStream.range(0, 200).mapToObj(i -> "k" + i).toList();
        String summary = names.stream().map(name -> '"' + name + "\":\"v\"").collect(joining(","));
        TableMetadata table = read(USUAL.replace("\"operation\":\"append\"", summary));
        assertThat(table.requireHead("main").summary().keySet()).containsExactlyElementsOf(names);
    }

    private static Object outcomeOf(Supplier<TableMetadata> reading) {
        try {
            TableMetadata table = reading.get();
            return List.of(List.copyOf(table.snapshots()), MetadataWriter.toJson(table));
        } catch (DamagedFileException e) {
            return e.getMessage();
        }
    }

    @Test
    void reusedJsonIsThatOfTheVersionWritten() {
        List<TableMetadata> versions = new ArrayList<>(List.of(
                read(FULL),
                read(FULL.replace(",\"x\":15", "").replace(",\"x\":16", "")),
                SampleTables.table(1, List.of(SampleTables.column(1, Types.INT)))));
        List<Update> updates = List.of(
                new Update.SetProperties(Map.of("write.metadata.previous-versions-max", "2")),
                new Update.AddSnapshot(SampleTables.snapshot(1, 1)),
                new Update.SetRef("main", SnapshotRef.branch(1)),
                new Update.UpgradeFormatVersion(2),
                new Update.AddSnapshot(SampleTables.snapshot(2, 2)),
                new Update.AddSnapshot(SampleTables.snapshot(2, 3)),
                new Update.SetRef("main", SnapshotRef.branch(3)),
                new Update.RemoveSnapshots(Set.of(2L)),
                new Update.RemoveSnapshots(Set.of(1L)));
        for (Update update : updates) {
            TableMetadata base = versions.get(versions.size() - 1).storedAt("/t/" + versions.size());
            versions.add(new Commit(List.of(), List.of(update)).applyTo(base, 5000));
        }
        // A rival of the sixth update, with another snapshot under the same id.
        versions.add(new Commit(List.of(), List.of(new Update.AddSnapshot(SampleTables.snapshot(3, 3))))
                .applyTo(versions.get(7), 5000));
        for (int pass = 0; pass < 2; pass++) {
            for (TableMetadata version : versions) {
                assertThat(new String(MetadataWriter.toBytes(version), UTF_8))
                        .isEqualTo(MetadataWriter.toJson(version));
            }
            Collections.reverse(versions);
        }
    }

    @Test
    void version4IsRefusedByName() {
        assertThatThrownBy(() -> read("{\"format-version\":4}"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("/t/v1.json", "version 4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
      "location":"/t",        | "a":1,                  | 'location' is missing
      "next-row-id":5         | "next-row-id":"5"       | 'next-row-id' must be a whole number
      "current-schema-id":0   | "current-schema-id":2   | 'current-schema-id' names the schema 2
      "type":"long"           | "type":"huge"           | 'schemas[0].fields[0].type'
      "1.50"                  | "cheap"                 | initial-default
      bucket[4]               | bucket[0]               | 'partition-specs[0].fields[0].transform'
      "type":"branch"         | "type":"twig"           | 'refs.main.type'
      "manifest-list":"/t/l", | "a":1,                  | 'snapshots[0].manifest-list'
      "x":16}]}               | "x":16}]                | not valid JSON at line
      """, quoteCharacter = '`')
    void damageNamesTheFileAndTheField(String good, String bad, String words) {
        assertThatThrownBy(() -> read(FULL.replace(good, bad)))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContainingAll("/t/v1.json", words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"decimal(", "decimal(9, 21", "fixed[16"})
    void aTypeWithoutItsClosingBracketIsNoOtherType(String type) {
        assertThatThrownBy(() -> read(FULL.replace("\"long\"", '"' + type + '"')))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContaining(type);
    }

    @Test
    void aMappingKeepsOldNamesAndNeverGivesThemAway() {
        Field inner = Field.optional("a", Types.INT).withId(2);
        Field outer = Field.optional("s", Types.struct(inner)).withId(1);
        NameMapping mapping = NameMapping.of(List.of(outer))
                .following(List.of(outer.withName("t").withType(Types.struct(inner.withName("b"), inner.withId(3)))));
        assertThat(NameMapping.parse(mapping.toJson())).isEqualTo(mapping);
        assertThat(mapping.find("s")).isEqualTo(mapping.find("t"));
        assertThat(mapping.find("s").orElseThrow().children().entries())
                .extracting(entry -> entry.fieldId() + "" + entry.names())
                .containsExactly("2[a, b]", "3[]");
    }

    @Test
    void aViewKeepsItsHistoryAndUnknownFields() {
        Schema schema = Schema.of(SampleTables.column(1, Types.INT));
        ViewMetadata.Definition first =
                new ViewMetadata.Definition(schema, Map.of("serac", "SELECT 1"), "c", List.of("db"));
        String json = "{\"x\":1,"
                + ViewMetadata.create("u", "/v", first, Map.of("k", "v"), 1).substring(1);
        ViewMetadata view = ViewMetadata.read(json.getBytes(UTF_8), "/v/1");
        assertThat(view.definition()).isEqualTo(first);
        String next = view.replace(
                new ViewMetadata.Definition(schema, Map.of("serac", "SELECT 2"), null, List.of()), Map.of(), 2);
        assertThat(next).contains("\"x\":1", "SELECT 1", "\"k\":\"v\"");
        assertThat(ViewMetadata.read(next.getBytes(UTF_8), "/v/2").definition().sqlByDialect())
                .isEqualTo(Map.of("serac", "SELECT 2"));
        assertThatThrownBy(() -> ViewMetadata.read(
                        json.replace("\"current-version-id\":1", "\"current-version-id\":9")
                                .getBytes(UTF_8),
                        "/v/1"))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContainingAll("/v/1", "current-version-id");
    }
}
