package dev.serac.rows.internal.parquet;

import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.rows.internal.file.RowSink;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.LocalOutputFile;

/** Writes a Parquet file. */
public final class ParquetSink implements RowSink {
    private static final int SMALLEST_PAGE = 1024;

    private final Path path;
    private final ParquetWriter<List<?>> writer;

    public ParquetSink(Path path, List<Field> fields, Map<String, String> properties, long targetSize)
            throws IOException {
        this.path = path;
        List<FieldPath> leaves = FieldPath.all(fields).stream()
                .filter(field -> !field.leaf().type().isNested())
                .toList();
        // Open pages and dictionaries are not yet compressed, so they may be only a small share of a file whose size
        // matters.
        int pageSize = (int) Math.max(
                SMALLEST_PAGE, Math.min(ParquetWriter.DEFAULT_PAGE_SIZE, targetSize / 8 / Math.max(1, leaves.size())));
        ParquetCodecs codecs =
                new ParquetCodecs(TableProperties.PARQUET_LEVEL.find(properties).orElse(null));
        RowsBuilder builder = new RowsBuilder(path, fields)
                .withConf(new PlainParquetConfiguration())
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withCodecFactory(codecs)
                .withCompressionCodec(codecs.writable(TableProperties.PARQUET_CODEC.in(properties)))
                .withRowGroupSize(
                        TableProperties.PARQUET_ROW_GROUP_SIZE.in(properties).longValue())
                .withPageSize(pageSize)
                .withDictionaryPageSize(pageSize)
                .withMinRowCountForPageSizeCheck(10)
                .withWriterVersion(
                        ParquetProperties.WriterVersion.fromString(TableProperties.PARQUET_PAGE_VERSION.in(properties)))
                .withMaxBloomFilterBytes(TableProperties.PARQUET_BLOOM_MAX_BYTES.in(properties));
        for (FieldPath leaf : leaves) {
            if (TableProperties.PARQUET_BLOOM_FILTER.forColumn(leaf.dotted()).in(properties)) {
                // Without a count of distinct values, only an adaptive filter is sized by its rate of false positives.
                double rate = Math.min(
                        0.99,
                        TableProperties.PARQUET_BLOOM_FPP
                                .forColumn(leaf.dotted())
                                .in(properties));
                builder.withBloomFilterEnabled(columnPath(leaf), true)
                        .withBloomFilterFPP(columnPath(leaf), rate)
                        .withAdaptiveBloomFilterEnabled(true);
            }
        }
        writer = builder.build();
    }

    private static String columnPath(FieldPath path) {
        StringJoiner names = new StringJoiner(".");
        for (Field field : path.fields()) {
            names.add(field.name());
            if (field.type().kind() == Type.Kind.LIST) {
                names.add("list");
            } else if (field.type().kind() == Type.Kind.MAP) {
                names.add("key_value");
            }
        }
        return names.toString();
    }

    @Override
    public void write(List<?> row) throws IOException {
        writer.write(row);
    }

    @Override
    public long size() {
        return writer.getDataSize();
    }

    @Override
    public long heldBytes() throws IOException {
        return size() - Files.size(path);
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }

    private static final class RowsBuilder extends ParquetWriter.Builder<List<?>, RowsBuilder> {
        private final List<Field> fields;

        RowsBuilder(Path path, List<Field> fields) {
            super(new LocalOutputFile(path));
            this.fields = fields;
        }

        @Override
        protected RowsBuilder self() {
            return this;
        }

        @Override
        protected WriteSupport<List<?>> getWriteSupport(ParquetConfiguration configuration) {
            return new ParquetRowWriting(fields);
        }

        @Override
        @SuppressWarnings("deprecation")
        protected WriteSupport<List<?>> getWriteSupport(Configuration configuration) {
            return new ParquetRowWriting(fields);
        }
    }
}
