package dev.serac.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.catalog.rest.internal.wire.CommitJson;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.sql.internal.SqlSession;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;

/** Sound inputs for the fuzzer to start from, taken from a table with a varied history. */
final class Corpus {
    private static final String HISTORY = """
            CREATE TABLE db.t (id BIGINT NOT NULL, at TIMESTAMP, price DECIMAL(9,2) DEFAULT 1.5, tags MAP<STRING, ARRAY<STRUCT<a: INT>>>, s STRING)
                PARTITIONED BY (days(at), bucket(4, id)) TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read');
            ALTER TABLE db.t WRITE ORDERED BY s DESC NULLS LAST;
            INSERT INTO db.t (id, at, s) SELECT id, TIMESTAMP '2020-01-01 00:00:00', 'x' || id FROM range(20);
            DELETE FROM db.t WHERE id IN (1, 2) OR s LIKE 'y%';
            ALTER TABLE db.t CREATE TAG old RETAIN 3 DAYS;
            ALTER TABLE db.t ADD COLUMN x DOUBLE COMMENT 'new' AFTER id;
            CALL system.compute_table_stats(table => 'db.t', columns => array('id'));
            CREATE VIEW db.v AS WITH w AS (SELECT *, named_struct('a', id IS NULL) FROM db.t WHERE false) SELECT id FROM w;
            """;
    private static final String MORE_SQL = """
            MERGE INTO db.t t USING (VALUES (1, 2)) s(a, b) ON t.id = s.a WHEN MATCHED AND b > 1 THEN UPDATE SET s = 'a' WHEN NOT MATCHED THEN INSERT *;
            SELECT t.* EXCEPT (s), map('a', 1L), CAST(1 AS STRUCT<a: ARRAY<INT>>), x'00', $q$a$q$, system.bucket(2, id) FROM db.t.branch_main t JOIN db.v USING (id);
            UPDATE db.t SET tags = NULL WHERE id <=> 1; INSERT OVERWRITE db.t PARTITION (id = 1) VALUES (DEFAULT); SHOW TABLES IN db LIKE 'a*';
            ALTER TABLE db.t REPLACE PARTITION FIELD days(at) WITH hours(at); SET TIME ZONE 'UTC'; DESCRIBE EXTENDED db.t; DROP TABLE IF EXISTS t PURGE
            """;

    private Corpus() {}

    static TableMetadata tableIn(Warehouse serac) {
        return serac.catalogs()
                .get("local")
                .findTable(new TableName(List.of("db"), "t"))
                .orElseThrow();
    }

    /** Makes the warehouse too. The same folder gives the same bytes. */
    static Map<Targets.Target, List<byte[]>> make(Path folder) throws IOException {
        Random random = new Random(1);
        Environment fixed = new Environment(
                Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC),
                () -> new UUID(random.nextLong(), random.nextLong()),
                wait -> {},
                Runnable::run,
                1,
                notice -> {});
        try (Warehouse serac =
                new SeracBuilder(folder).threads(1).environment(fixed).open()) {
            serac.execute(HISTORY);
            try (SqlSession session = serac.sqlSession()) {
                // Changes to a query that is refused would not get far.
                QueryWords.sound().forEach(input -> Targets.query(session, Script.single(QueryWords.decode(input))));
            }
            return Map.of(
                    Targets.Target.SQL,
                    Stream.concat(
                                    texts(Stream.of((HISTORY + MORE_SQL).split(";"))).stream(),
                                    QueryWords.sound().stream())
                            .toList(),
                    Targets.Target.METADATA,
                    filesOf(folder, ".json"),
                    Targets.Target.MANIFEST,
                    filesOf(folder, ".avro").stream().map(Corpus::uncompressed).toList(),
                    Targets.Target.PUFFIN,
                    Stream.of(filesOf(folder, ".puffin"), filesOf(folder, ".stats"), List.of(bitmaps()))
                            .flatMap(List::stream)
                            .toList(),
                    Targets.Target.REST,
                    texts(requestsFor(tableIn(serac))));
        }
    }

    private static Stream<String> requestsFor(TableMetadata table) {
        Snapshot last = table.requireHead("main");
        List<Update> updates = List.of(
                new Update.AssignUuid(table.uuid()),
                new Update.UpgradeFormatVersion(3),
                new Update.SetLocation("file:///t"),
                new Update.AddSchema(table.schema()),
                new Update.SetCurrentSchema(-1),
                new Update.AddSpec(table.spec()),
                new Update.SetDefaultSpec(-1),
                new Update.AddSortOrder(table.sortOrder()),
                new Update.SetDefaultSortOrder(-1),
                new Update.SetProperties(Map.of("a", "b")),
                new Update.AddSnapshot(last),
                new Update.SetRef("b", SnapshotRef.branch(last.id())),
                new Update.RemoveRef("old"),
                new Update.RemoveSnapshots(Set.of(last.parentId())),
                new Update.RemoveSchemas(Set.of(0)),
                new Update.SetStatistics(last.id(), null));
        TableName name = new TableName(List.of("db"), "t");
        String schema = Json.write(SchemaJson.write(table.schema()));
        return Stream.concat(
                Stream.concat(updates.stream().map(List::of), Stream.of(updates.subList(0, 10)))
                        .map(some -> Json.write(CommitJson.write(name, Commit.of(table, some)))),
                Stream.of(
                        Json.write(CommitJson.writeTransaction(Map.of(name, Commit.of(null, updates)))),
                        "{\"name\":\"t\",\"schema\":" + schema
                                + ",\"stage-create\":true,\"properties\":{},\"view-version\":{\"version-id\":1,\"timestamp-ms\":1,"
                                + "\"schema-id\":0,\"summary\":{},\"default-namespace\":[],\"representations\":[{\"type\":\"sql\",\"sql\":\"x\",\"dialect\":\"d\"}]}}",
                        """
                        {"select":["id"],"stats-fields":["s"],"case-sensitive":false,"filter":{"type":"and","left":{"type":"not","child":{"type":"in",
                        "term":"price","values":["1.50"]}},"right":{"type":"lt","term":{"type":"transform","transform":"day","term":"at"},"value":"2020-01-01"}}}"""));
    }

    /** No change to compressed bytes would reach the decoder. */
    private static byte[] uncompressed(byte[] avro) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (DataFileStream<Object> in =
                        new DataFileStream<>(new ByteArrayInputStream(avro), new GenericDatumReader<>());
                DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            in.getMetaKeys().stream()
                    .filter(key -> !key.startsWith("avro."))
                    .forEach(key -> writer.setMeta(key, in.getMeta(key)));
            writer.create(in.getSchema(), out, new byte[16]).appendAllFrom(in, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    private static byte[] bitmaps() {
        PositionSet positions = new PositionSet();
        LongStream.concat(LongStream.range(5, 90), LongStream.of(70_000, 1L << 33))
                .forEach(positions::add);
        byte[] vector = positions.toVector();
        return Arrays.copyOfRange(vector, 8, vector.length - 4);
    }

    private static List<byte[]> texts(Stream<String> texts) {
        return texts.map(text -> text.getBytes(UTF_8)).toList();
    }

    private static List<byte[]> filesOf(Path folder, String suffix) throws IOException {
        List<byte[]> contents = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(path -> path.toString().endsWith(suffix))
                    .sorted()
                    .toList()) {
                contents.add(Files.readAllBytes(file));
            }
        }
        return contents;
    }
}
