package dev.serac.format.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;

class ParquetJoinTest {
    @Test
    void anEmptyRowGroupIsLeftOut() {
        List<RowGroup> groups = List.of(group(0, 0, 0), group(7, 4, 30));
        List<SchemaElement> schema =
                List.of(new SchemaElement("root").setNum_children(1), new SchemaElement("flag").setType(Type.BOOLEAN));
        ParquetFooter footer = footerOf(ParquetSlice.ending(new FileMetaData(1, schema, 7, groups), groups));
        ParquetJoin join = new ParquetJoin(footer);

        assertThat(join.add(footer)).containsExactly(new ParquetSlice.Chunk(4, 30));
        assertThat(footerOf(join.ending()).thrift().getRow_groups())
                .extracting(RowGroup::getNum_rows)
                .containsExactly(7L);
    }

    private static RowGroup group(long rows, long offset, long length) {
        ColumnMetaData chunk = new ColumnMetaData(
                Type.BOOLEAN, List.of(), List.of("flag"), CompressionCodec.ZSTD, rows, length, length, offset);
        return new RowGroup(List.of(new ColumnChunk().setMeta_data(chunk)), length, rows);
    }

    private static ParquetFooter footerOf(byte[] ending) {
        int data = 34;
        return ParquetFooter.read(
                "file",
                data + ending.length,
                (offset, length) -> Arrays.copyOfRange(ending, (int) offset - data, (int) offset - data + length));
    }
}
