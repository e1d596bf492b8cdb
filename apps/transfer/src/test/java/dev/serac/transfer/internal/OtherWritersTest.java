package dev.serac.transfer.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.Row;
import dev.serac.error.CommitConflictException;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.sql.internal.SqlSession;
import dev.serac.transfer.internal.file.TextOptions;
import dev.serac.transfer.internal.value.ValueOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports of what others wrote, and beside others who write. */
class OtherWritersTest {
    private static final ImportOptions EVOLVING = new ImportOptions(
            ImportOptions.Mode.APPEND,
            List.of(),
            true,
            false,
            false,
            NewTableLayout.NONE,
            Map.of(),
            TextOptions.DEFAULT,
            ValueOptions.DEFAULT,
            null,
            ImportOptions.USUAL_SAMPLE);

    @TempDir
    Path folder;

    @Test
    void avroWithoutFieldIds() throws IOException {
        org.apache.avro.Schema schema = new org.apache.avro.Schema.Parser().parse("""
                {"type": "record", "name": "r", "fields": [
                  {"name": "userName", "type": ["null", "string"]},
                  {"name": "state", "type": {"type": "enum", "name": "e", "symbols": ["NEW", "PAID"]}},
                  {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
                  {"name": "counts", "type": {"type": "map", "values": {"type": "array", "items": "int"}}}]}""");
        GenericData.Record record = new GenericData.Record(schema);
        record.put("userName", "Zoë");
        record.put("state", new GenericData.EnumSymbol(schema.getField("state").schema(), "PAID"));
        record.put("at", 1500L);
        record.put("counts", Map.of("k", List.of(1, 2)));
        Path file = folder.resolve("a.avro");
        try (DataFileWriter<GenericData.Record> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.create(schema, file.toFile()).append(record);
        }
        try (Warehouse warehouse =
                new SeracBuilder(folder.resolve("w")).notices(notice -> {}).open()) {
            importInto(warehouse, file);
            assertThat(warehouse
                            .sql("SELECT userName, state, unix_millis(t.at), counts FROM db.t t")
                            .toList())
                    .containsExactly(Row.of("Zoë", "PAID", 1500L, Map.of("k", List.of(1, 2))));
        }
    }

    /** The import's files have the field id that the other column took. */
    @Test
    void aColumnAddedMeanwhileDoesNotGetTheImportsValues() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "id,ours\n1,value\n");
        AtomicBoolean first = new AtomicBoolean(true);
        try (Warehouse other = new SeracBuilder(folder.resolve("w"))
                        .notices(notice -> {})
                        .open();
                Warehouse warehouse = new SeracBuilder(folder.resolve("w"))
                        .progress((step, done, total) -> {
                            if (step.startsWith("Writing") && first.getAndSet(false)) {
                                other.execute("ALTER TABLE db.t ADD COLUMN theirs STRING");
                            }
                        })
                        .open()) {
            other.execute("CREATE TABLE db.t (id INT)");
            assertThatThrownBy(() -> importInto(warehouse, file)).isInstanceOf(CommitConflictException.class);
            importInto(warehouse, file);
            assertThat(other.sql("SELECT id, theirs, ours FROM db.t").toList())
                    .containsExactly(Row.of(1, null, "value"));
        }
    }

    private static void importInto(Warehouse warehouse, Path file) {
        try (SqlSession session = warehouse.sqlSession();
                Importer importer = new Importer(session, "db.t", EVOLVING)) {
            importer.run(List.of(file.toString()), InputStream.nullInputStream());
        }
    }
}
