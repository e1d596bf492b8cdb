package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.SeracException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SQL, and scans from Java with either engine. */
class DamagedDeletesTest extends TestWarehouse {
    @ParameterizedTest
    @CsvSource({"2, missing", "2, cut", "3, missing", "3, cut", "3, flipped"})
    void neverShowsRowsWhoseDeletesAreDamaged(String version, String damage) throws IOException {
        run("CREATE TABLE t (id INT, p INT, v STRING) PARTITIONED BY (p) TBLPROPERTIES ('format-version' = '" + version
                + "', " + MERGE_ON_READ + "); INSERT INTO t SELECT i, i div 10, 'old' FROM range(30) r(i)");
        run("DELETE FROM t WHERE id = 5");
        Path file = pathOf(one("SELECT file_path FROM t.delete_files"));
        byte[] bytes = Files.readAllBytes(file);
        Files.delete(file);
        if (damage.equals("flipped")) {
            bytes[Integer.parseInt(one("SELECT content_offset + content_size_in_bytes - 6 FROM t.delete_files"))] ^= 1;
            Files.write(file, bytes);
        } else if (damage.equals("cut")) {
            Files.write(file, Arrays.copyOf(bytes, 20));
        }
        for (boolean nativeEngine : List.of(true, false)) {
            reopen(folder, builder -> builder.nativeEngine(nativeEngine));
            assertThatThrownBy(() -> session.table("t").scan().rows().toList())
                    .isInstanceOf(SeracException.class)
                    .hasMessageContaining(file.getFileName().toString());
        }
        Stream.of(
                        "SELECT count(*) FROM t",
                        "UPDATE t SET v = 'new'",
                        "DELETE FROM t WHERE id = 6",
                        "SELECT * FROM t.changes")
                .forEach(statement -> assertThat(refusal(statement))
                        .contains(file.getFileName().toString()));
        check("SELECT count(*) FROM t WHERE p > 0", "20");
    }
}
