package dev.serac.engine.internal.read;

import dev.serac.format.internal.parquet.ParquetColumn;
import dev.serac.format.internal.value.Values;
import java.util.List;

/** The valid Parquet schemas that DuckDB refuses or reads wrongly, so that the converter must read such files. */
public final class MisreadLayouts {
    private static final long FIRST_JULIAN_DAY = -2_440_588 * Values.MICROS_PER_DAY;
    private static final long YEAR_11000 = 3_298_140 * Values.MICROS_PER_DAY;

    private MisreadLayouts() {}

    public static boolean anyAmong(List<ParquetColumn> columns) {
        for (ParquetColumn column : columns) {
            if (isMisread(column)) {
                return true;
            }
        }
        return false;
    }

    /** SQL for whether an INT96 may be wrong. DuckDB takes its day as unsigned, which turns a negative one into a far-off year. */
    public static String isDoubtfulInt96(String value) {
        return "epoch_us(" + value + ") NOT BETWEEN " + FIRST_JULIAN_DAY + " AND " + YEAR_11000;
    }

    private static boolean isMisread(ParquetColumn column) {
        List<ParquetColumn> children = column.children();
        return switch (column.shape()) {
            case LIST -> hasStructsOfOneField(column) || anyAmong(children);
            case MAP -> children.size() == 1 || anyAmong(children);
            case VARIANT -> lacksValue(column);
            default -> anyAmong(children);
        };
    }

    /** DuckDB takes every repeated group of one field for the middle level of a list, also where it is the element. */
    private static boolean hasStructsOfOneField(ParquetColumn list) {
        ParquetColumn element = list.children().get(0);
        return element.shape() == ParquetColumn.Shape.STRUCT
                && element.children().size() == 1
                && (list.isBareList()
                        || element.children().get(0).isBareList()
                        || element.name().equals("array")
                        || element.name().equals(list.name() + "_tuple"));
    }

    /** A shredded variant may leave out the column for the values that do not fit, at any level. */
    private static boolean lacksValue(ParquetColumn level) {
        return level.children().stream().noneMatch(part -> part.name().equals("value"))
                || level.children().stream()
                        .filter(part -> part.name().equals("typed_value"))
                        .flatMap(typed -> typed.children().stream())
                        .anyMatch(MisreadLayouts::lacksValue);
    }
}
