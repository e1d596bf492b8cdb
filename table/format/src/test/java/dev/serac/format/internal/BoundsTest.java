package dev.serac.format.internal;

import static dev.serac.format.internal.expr.Condition.Op.GE;
import static dev.serac.format.internal.expr.Condition.Op.GT;
import static dev.serac.format.internal.expr.Condition.Op.IN;
import static dev.serac.format.internal.expr.Condition.Op.INTERSECTS;
import static dev.serac.format.internal.expr.Condition.Op.IS_NULL;
import static dev.serac.format.internal.expr.Condition.Op.LT;
import static dev.serac.format.internal.expr.Condition.Op.NOT_IN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileFilter;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundsTest {
    private static final String FIFTEEN = "abcdefghijklmno";

    /** Two rows, as another writer may describe them. */
    private static Metrics stored(Long nulls, Object lower, Object upper) {
        return new Metrics(
                SortedIdMap.empty(),
                SortedIdMap.of(Map.of(1, 2L)),
                SortedIdMap.of(nulls == null ? Map.of() : Map.of(1, nulls)),
                SortedIdMap.empty(),
                SortedIdMap.of(Map.of(1, Bytes.wrap(ValueBytes.encode(lower)))),
                SortedIdMap.of(Map.of(1, Bytes.wrap(ValueBytes.encode(upper)))));
    }

    /** Which rows of a file match, as far as its statistics tell. */
    private static String matching(Type type, Metrics metrics, Condition.Op op, Object... values) {
        Field column = SampleTables.column(1, type);
        TableMetadata table = SampleTables.table(3, List.of(column));
        FileFilter filter = new FileFilter(Condition.of(column, op, values), table.schema(), table.layout(0));
        ContentFile file = SampleTables.data("f", 2, metrics);
        return filter.mustMatch(file) ? "all" : filter.mightMatch(file) ? "some" : "none";
    }

    private static Metrics written(Type type, Object least, Object greatest) {
        return SampleTables.metrics(
                SampleTables.column(1, type), "truncate(16)", new ColumnStats(null, 2L, 0L, 0L, least, greatest));
    }

    @ParameterizedTest
    @CsvSource({"55295,o\uE000", "128512,o😁", "1114111,p"})
    void textBoundsAreCutBetweenCodePointsAndRaised(int sixteenth, String end) {
        String cut = FIFTEEN + Character.toString(sixteenth);
        Metrics metrics = written(Types.STRING, cut + "tail", cut + "tail");
        assertThat(metrics.lowerBounds().get(1).array()).isEqualTo(cut.getBytes(UTF_8));
        assertThat(metrics.upperBounds().get(1).array()).isEqualTo((FIFTEEN.substring(0, 14) + end).getBytes(UTF_8));
    }

    @Test
    void whatCannotBeRaisedHasNoUpperBound() {
        assertThat(written(Types.STRING, "a", Character.toString(0x10FFFF).repeat(20))
                        .upperBounds()
                        .size())
                .isZero();
        assertThat(written(Types.BINARY, Bytes.fromHex("00"), Bytes.fromHex("ff".repeat(20)))
                        .upperBounds()
                        .size())
                .isZero();
    }

    @Test
    void nanIsNeverWrittenAsABoundAndProvesNothingAsOne() {
        assertThat(written(Types.DOUBLE, 3.0, Double.NaN).upperBounds().size()).isZero();
        assertThat(matching(Types.DOUBLE, stored(0L, Double.NaN, Double.NaN), IN, 3.0))
                .isEqualTo("some");
        assertThat(matching(Types.DOUBLE, stored(0L, 3.0, 3.0), GT, 9.0))
                .as("NaNs were not counted")
                .isEqualTo("some");
        assertThat(matching(Types.DOUBLE, written(Types.DOUBLE, 3.0, 3.0), GT, 9.0))
                .isEqualTo("none");
    }

    @Test
    void uuidsAreFoundInEitherOrder() {
        UUID low = new UUID(0x10L << 56, 1);
        UUID high = new UUID(0xF0L << 56, 1);
        for (UUID wanted : List.of(low, high)) {
            assertThat(matching(Types.UUID, stored(0L, low, high), IN, wanted)).isEqualTo("some");
            assertThat(matching(Types.UUID, stored(0L, high, low), IN, wanted)).isEqualTo("some");
        }
        assertThat(matching(Types.UUID, stored(0L, low, low), IN, high)).isEqualTo("none");
    }

    @Test
    void boundsDecodeByTheirStoredWidth() {
        assertThat(matching(Types.LONG, stored(0L, -5, 5), IN, -5L)).isEqualTo("some");
        assertThat(matching(Types.LONG, stored(0L, -5, 5), GT, 5L)).isEqualTo("none");
        assertThat(matching(Types.DOUBLE, stored(0L, 1.5f, 2f), LT, 1.5)).isEqualTo("none");
        assertThat(matching(Types.TIMESTAMP, stored(0L, 1, 2), GE, 86_400_000_000L))
                .isEqualTo("all");
    }

    @Test
    void aNullIsNeverClaimedByAComparison() {
        assertThat(matching(Types.INT, stored(null, 7, 7), GT, 0)).isEqualTo("some");
        assertThat(matching(Types.INT, stored(0L, 7, 7), GT, 0)).isEqualTo("all");
        assertThat(matching(Types.INT, stored(1L, 8, 8), NOT_IN, 8)).isEqualTo("none");
    }

    @Test
    void aColumnWithoutStatisticsMayHoldItsDefault() {
        assertThat(matching(Types.STRING, Metrics.NONE, IN, "eu")).isEqualTo("some");
        assertThat(matching(Types.STRING, Metrics.NONE, IS_NULL)).isEqualTo("some");
    }

    @Test
    void aBoxMayCrossTheAntimeridian() {
        Metrics pacific = written(Types.GEOGRAPHY, new BoundingBox(170, -10, -170, 10), null);
        assertThat(matching(Types.GEOGRAPHY, pacific, INTERSECTS, new BoundingBox(-175, 0, -174, 1)))
                .isEqualTo("some");
        assertThat(matching(Types.GEOGRAPHY, pacific, INTERSECTS, new BoundingBox(0, 0, 1, 1)))
                .isEqualTo("none");
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, Long.MAX_VALUE})
    void anHourThatOverflowsIsStillFound(long micros) {
        Field column = SampleTables.column(1, Types.TIMESTAMP);
        TableMetadata table = SampleTables.table(2, List.of(column), Transform.HOUR);
        FileFilter filter =
                new FileFilter(Condition.of(column, micros < 0 ? LT : GT, 0L), table.schema(), table.layout(0));
        assertThat(filter.mightMatch(table.layout(0).partitionOf(List.of(column), List.of(micros))))
                .isTrue();
    }
}
