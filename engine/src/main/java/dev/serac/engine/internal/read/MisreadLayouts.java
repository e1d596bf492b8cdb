package dev.serac.engine.internal.read;

import dev.serac.format.internal.parquet.ParquetColumn;
import java.util.List;

/** The valid Parquet schemas that DuckDB refuses or reads wrongly, so that the converter must read such files. */
public final class MisreadLayouts {
    private MisreadLayouts() {}

    public static boolean anyAmong(List<ParquetColumn> columns) {
        for (ParquetColumn column : columns) {
            if (isMisread(column)) {
                return true;
            }
        }
        return false;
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
