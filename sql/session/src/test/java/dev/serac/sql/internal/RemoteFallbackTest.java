package dev.serac.sql.internal;

import static dev.serac.testkit.FarStorage.filesIn;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.testkit.FarStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A remote file that DuckDB fails on, after the work on others has begun. */
class RemoteFallbackTest extends FarWarehouse {
    private static final int ROWS = 5000;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRewriteKeepsEachRowOnceWithItsBytes(boolean inWaves) throws IOException {
        String source = FarStorage.ROOT + "/source";
        MessageType schema =
                MessageTypeParser.parseMessageType("message m { required int32 id; required binary s (STRING); }");
        for (int part = 0; part < 3; part++) {
            Path file = far.pathOf(source + "/" + part + ".parquet");
            Files.createDirectories(file.getParent());
            try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                    .withType(schema)
                    .build()) {
                for (int id = part * ROWS; id < (part + 1) * ROWS; id++) {
                    String text = id == 2 * ROWS ? "café!" : "row " + id;
                    writer.write(new SimpleGroup(schema)
                            .append("id", id)
                            .append("s", Binary.fromConstantByteArray(text.getBytes(ISO_8859_1))));
                }
            }
        }
        serac.execute(
                "CREATE TABLE db.t (id INT, s STRING) TBLPROPERTIES ('write.parquet.compression-codec' = 'uncompressed'); CALL system.add_files('db.t', '`parquet`.`"
                        + source + "`')");
        if (inWaves) {
            forceWaves();
        }
        assertThat(one("SELECT count(DISTINCT s) FROM db.t")).isEqualTo(String.valueOf(3 * ROWS));

        serac.execute("CALL system.rewrite_data_files(table => 'db.t', options => map('rewrite-all', 'true'))");

        assertThat(rows("SELECT s FROM db.t")).hasSize(3 * ROWS).doesNotHaveDuplicates();
        Path compacted = far.pathOf(one("SELECT file_path FROM db.t.files"));
        assertThat(Files.readString(compacted, ISO_8859_1)).contains("café!");
        assertThat(filesIn(compacted.getParent())).containsExactly(compacted);
    }
}
