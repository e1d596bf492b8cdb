package dev.serac.format.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.junit.jupiter.api.Test;

/** A footer's values are taken only where they are certain. */
class ParquetFooterTest {
    private static final int DATA_END = 1000;

    private final SchemaElement column = new SchemaElement("c").setField_id(1).setType(Type.INT32);
    private final List<RowGroup> groups = new ArrayList<>();
    private final FileMetaData file = new FileMetaData(
                    1, List.of(new SchemaElement("root").setNum_children(1), column), 0, groups)
            .setCreated_by("parquet-mr version 1.16.0 (build 0)")
            .setColumn_orders(List.of(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));

    @Test
    void unsignedBoundsAreReadAsUnsigned() {
        column.setLogicalType(LogicalType.INTEGER(new IntType((byte) 32, false)));
        group(1, -1);
        group(3, 7);

        assertThat(bounds(Types.LONG)).containsExactly(1L, 4_294_967_295L);
        assertThat(bounds(Types.INT)).containsOnlyNulls();
    }

    @Test
    void boundsInTheWrongOrderSpoilTheFiles() {
        group(9, 2);
        group(3, 7);

        assertThat(bounds(Types.INT)).containsOnlyNulls();
    }

    @Test
    void boundsMeanNothingWithoutAnOrder() {
        group(1, 2);
        assertThat(bounds(Types.INT)).containsExactly(1, 2);
        assertThat(footer().rowGroup(0)
                        .statistics(fields(Types.INT), NameMapping.NONE)
                        .get(1)
                        .least())
                .isEqualTo(1);

        file.unsetColumn_orders();
        assertThat(bounds(Types.INT)).containsOnlyNulls();
    }

    @Test
    void onlyTextAndBinaryMayHaveInexactBounds() {
        group("a", "c").setIs_max_value_exact(false);
        column.setType(Type.BYTE_ARRAY);
        assertThat(bounds(Types.STRING)).containsExactly("a", "c");

        column.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(16);
        assertThat(bounds(Types.fixed(16))).containsOnlyNulls();

        groups.clear();
        column.setType(Type.INT32);
        group(0, 100).setIs_max_value_exact(false);
        assertThat(bounds(Types.INT)).containsOnlyNulls();
    }

    @Test
    void decimalsAsBytesNeedAWriterThatIsKnownToOrderThem() {
        column.setType(Type.BYTE_ARRAY).setConverted_type(ConvertedType.DECIMAL).setPrecision(9);
        group(BigDecimal.ONE, BigDecimal.TEN);
        assertThat(bounds(Types.decimal(9, 0))).containsExactly(BigDecimal.ONE, BigDecimal.TEN);

        for (String writer : List.of("parquet-cpp version 1.5.1-SNAPSHOT", "parquet-rs version 53.2.0", "other")) {
            file.setCreated_by(writer);
            assertThat(bounds(Types.decimal(9, 0))).as(writer).containsOnlyNulls();
        }
    }

    @Test
    void countsAreTakenOnlyWhereTheyAreStatedAndPossible() {
        column.setType(Type.DOUBLE);
        group(1.0, 2.0).setNan_count(1);
        Statistics second = group(1.0, 2.0).setNan_count(2).setNull_count(1);
        assertThat(statistics(Types.DOUBLE))
                .extracting(ColumnStats::nulls, ColumnStats::nans)
                .containsExactly(1L, 3L);

        second.setNull_count(11).unsetNan_count();
        assertThat(statistics(Types.DOUBLE))
                .extracting(ColumnStats::nulls, ColumnStats::nans)
                .containsOnlyNulls();
    }

    @Test
    void anEmptyRowGroupSaysNothing() {
        group(1, 2);
        group(0, 0);
        groups.get(1).setNum_rows(0);
        chunk(1).setNum_values(0).setData_page_offset(0).unsetStatistics();

        assertThat(footer().splitOffsets()).containsExactly(4L);
        assertThat(statistics(Types.INT).nulls()).isZero();
    }

    @Test
    void splitOffsetsOutsideTheDataAreLeftOut() {
        group(1, 2);
        group(1, 2);
        chunk(1).setData_page_offset(DATA_END + 1);

        assertThat(footer().splitOffsets()).isEmpty();
    }

    @Test
    void chunksOfTheFirstWritersReachToTheNext() {
        file.setCreated_by("parquet-mr");
        group(1, 2);
        group(1, 2);

        assertThat(new ParquetSlice(footer(), 0, 2, List.of(0)).chunks())
                .containsExactly(new ParquetSlice.Chunk(4, 100), new ParquetSlice.Chunk(104, DATA_END - 104));
    }

    @Test
    void aRowGroupWithoutItsColumnsIsDamage() {
        group(1, 2);
        groups.get(0).setColumns(List.of());

        assertThatThrownBy(this::footer).isInstanceOf(DamagedFileException.class);
    }

    /** Adds a row group of ten rows. */
    private Statistics group(Object least, Object greatest) {
        Statistics statistics = new Statistics()
                .setNull_count(0)
                .setMin_value(ValueBytes.encode(least))
                .setMax_value(ValueBytes.encode(greatest));
        ColumnMetaData chunk = new ColumnMetaData(
                column.getType(), List.of(), List.of("c"), CompressionCodec.ZSTD, 10, 90, 90, 4 + 100L * groups.size());
        groups.add(new RowGroup(List.of(new ColumnChunk().setMeta_data(chunk.setStatistics(statistics))), 90, 10));
        return statistics;
    }

    private ColumnMetaData chunk(int group) {
        return groups.get(group).getColumns().get(0).getMeta_data();
    }

    private List<Object> bounds(dev.serac.schema.Type type) {
        return Arrays.asList(statistics(type).least(), statistics(type).greatest());
    }

    private ColumnStats statistics(dev.serac.schema.Type type) {
        return footer().statistics(fields(type), NameMapping.NONE).get(1);
    }

    private static List<Field> fields(dev.serac.schema.Type type) {
        return List.of(Field.optional("c", type).withId(1));
    }

    private ParquetFooter footer() {
        byte[] ending = ParquetSlice.ending(file, groups);
        return ParquetFooter.read(
                "file",
                DATA_END + ending.length,
                (offset, length) ->
                        Arrays.copyOfRange(ending, (int) offset - DATA_END, (int) offset - DATA_END + length));
    }
}
