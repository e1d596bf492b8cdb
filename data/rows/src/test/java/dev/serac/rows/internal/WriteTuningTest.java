package dev.serac.rows.internal;

import static dev.serac.rows.internal.RowSamples.numbered;
import static dev.serac.rows.internal.RowSamples.row;
import static dev.serac.rows.internal.RowSamples.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteTuningTest {
    private static final List<Field> FIELDS = numbered(
            Field.required("a b", Types.STRING),
            Field.optional("l", Types.list(Types.LONG)),
            Field.optional("d", Types.decimal(20, 0)));
    private static final List<List<Object>> ROWS = IntStream.range(0, 3000)
            .mapToObj(n -> row("text " + n * n, row((long) n), BigDecimal.valueOf(n)))
            .toList();

    private Path file;

    @BeforeEach
    void nameTheFile(@TempDir Path folder) {
        file = folder.resolve("tuned");
    }

    @Test
    void parquetHasBloomFiltersAndPagesAsAsked() throws IOException {
        write(
                file,
                FileFormat.PARQUET,
                FIELDS,
                Map.of(
                        "write.parquet.bloom-filter-enabled.column.l.element",
                        "true",
                        "write.parquet.page-version",
                        "v2"),
                ROWS);
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            List<ColumnChunkMetaData> chunks = reader.getRowGroups().get(0).getColumns();
            assertThat(chunks)
                    .extracting(chunk -> chunk.getBloomFilterOffset() > 0)
                    .containsExactly(false, true, false);
            assertThat(chunks.get(0).getEncodingStats().usesV2Pages()).isTrue();
            assertThat(chunks.get(0).getPrimitiveType()).hasToString("required binary a b (STRING) = 1");
            assertThat(chunks.get(2).getPrimitiveType().getTypeLength()).isEqualTo(9);
        }
    }

    @Test
    void orcHasBloomFiltersAsAsked() {
        assertThat(size(FileFormat.ORC, "write.orc.bloom.filter.columns", "a b, absent"))
                .isGreaterThan(size(FileFormat.ORC, "comment", "") + 1000);
    }

    @Test
    void levelsChangeTheSize() {
        assertThat(size(FileFormat.PARQUET, "write.parquet.compression-level", "19"))
                .isLessThan(size(FileFormat.PARQUET, "write.parquet.compression-level", "-50"));
        assertThat(size(FileFormat.AVRO, "write.avro.compression-level", "9"))
                .isLessThan(size(FileFormat.AVRO, "write.avro.compression-level", "1"));
    }

    @Test
    void refusesWhatItCannotWrite() {
        assertThatThrownBy(() -> size(FileFormat.PARQUET, "write.parquet.compression-codec", "brotli"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("brotli");
        assertThatThrownBy(() -> size(FileFormat.AVRO, "write.avro.compression-level", "10"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("1 to 9");
        assertThat(file).doesNotExist();
    }

    private long size(FileFormat format, String property, String value) {
        write(file, format, FIELDS, Map.of(property, value), ROWS);
        return file.toFile().length();
    }
}
