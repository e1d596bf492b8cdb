package dev.serac.format.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** Makes one Parquet file from the row groups of several, without decoding them. Page indexes and bloom filters are left behind. */
public final class ParquetJoin {
    private final FileMetaData model;
    private final List<RowGroup> groups = new ArrayList<>();
    private long end = start().length;

    public ParquetJoin(ParquetFooter model) {
        this.model = model.thrift();
    }

    public static byte[] start() {
        return "PAR1".getBytes(UTF_8);
    }

    /**
     * Readers work around the faults of some writers, so only files of one writer go together.
     *
     * @param codec Parquet's name for the one that all chunks must have
     */
    public boolean suits(ParquetFooter other, String codec) {
        FileMetaData file = other.thrift();
        return file.getSchema().equals(model.getSchema())
                && file.getVersion() == model.getVersion()
                && Objects.equals(file.getCreated_by(), model.getCreated_by())
                && Objects.equals(file.getColumn_orders(), model.getColumn_orders())
                && Objects.equals(file.getKey_value_metadata(), model.getKey_value_metadata())
                && !file.isSetEncryption_algorithm()
                && !other.hasMisleadingBounds()
                && file.getRow_groups().stream()
                        .flatMap(group -> group.getColumns().stream())
                        .allMatch(chunk -> !chunk.isSetFile_path()
                                && chunk.isSetMeta_data()
                                && String.valueOf(chunk.getMeta_data().getCodec())
                                        .equalsIgnoreCase(codec));
    }

    /** Gives the parts of the file that are to be copied next, in order. */
    public List<ParquetSlice.Chunk> add(ParquetFooter file) {
        List<ParquetSlice.Chunk> parts = new ArrayList<>();
        for (RowGroup group : file.thrift().getRow_groups()) {
            // Its chunks may have no pages, and then no place in the file.
            if (group.getNum_rows() == 0) {
                continue;
            }
            long start = end;
            List<ColumnChunk> chunks = new ArrayList<>();
            for (ColumnChunk chunk : group.getColumns()) {
                ColumnMetaData stored = chunk.getMeta_data();
                parts.add(new ParquetSlice.Chunk(ParquetSlice.startOf(stored), stored.getTotal_compressed_size()));
                chunks.add(new ColumnChunk().setMeta_data(ParquetSlice.movedTo(stored, end)));
                end += stored.getTotal_compressed_size();
            }
            groups.add(new RowGroup(chunks, group.getTotal_byte_size(), group.getNum_rows())
                    .setFile_offset(start)
                    .setTotal_compressed_size(end - start));
        }
        return parts;
    }

    public byte[] ending() {
        return ParquetSlice.ending(model, groups);
    }
}
