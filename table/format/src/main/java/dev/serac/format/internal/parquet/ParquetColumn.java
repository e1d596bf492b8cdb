package dev.serac.format.internal.parquet;

import dev.serac.format.internal.schema.NameMapping;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file, without the wrapping groups of lists and maps.
 *
 * @param fieldId null when the file has none for it
 * @param encoding its physical and logical type as text, so that columns are equal only when they are stored alike
 * @param leafIndex the place of its first chunk in a row group
 */
public record ParquetColumn(
        String name,
        @Nullable Integer fieldId,
        Shape shape,
        String encoding,
        List<ParquetColumn> children,
        int leafIndex) {
    /** How a column is built. {@code INT96} is the timestamp of old Hive and Spark files, {@code BYTES} have no logical type, and a {@code ZONED} timestamp is adjusted to UTC. */
    public enum Shape {
        VALUE,
        INT96,
        TEXT,
        BYTES,
        ZONED,
        VARIANT,
        STRUCT,
        LIST,
        MAP
    }

    /** The top-level columns of a flattened footer schema. */
    static List<ParquetColumn> of(List<SchemaElement> elements) {
        return new Parser(elements.iterator()).next(false).children();
    }

    /** The columns with ids from a name mapping, if the file has no id at all. */
    public static List<ParquetColumn> withIds(List<ParquetColumn> columns, NameMapping mapping) {
        return haveIds(columns)
                ? columns
                : columns.stream()
                        .map(column -> column.mapped(column.name, mapping))
                        .toList();
    }

    public static boolean haveIds(List<ParquetColumn> columns) {
        return columns.stream().anyMatch(column -> column.fieldId != null || haveIds(column.children));
    }

    public static Optional<ParquetColumn> withId(List<ParquetColumn> columns, int id) {
        return columns.stream()
                .filter(column -> column.fieldId != null && column.fieldId == id)
                .findFirst();
    }

    /** Whether it is a repeated field outside a list or map, which is a list of itself. */
    public boolean isBareList() {
        return shape == Shape.LIST && encoding.isEmpty();
    }

    private ParquetColumn mapped(String lookup, NameMapping mapping) {
        Optional<NameMapping.Entry> entry = mapping.find(lookup);
        NameMapping inner = entry.map(NameMapping.Entry::children).orElse(NameMapping.NONE);
        List<ParquetColumn> mapped = new ArrayList<>();
        for (ParquetColumn child : children) {
            mapped.add(child.mapped(
                    shape == Shape.LIST
                            ? "element"
                            : shape == Shape.MAP ? (mapped.isEmpty() ? "key" : "value") : child.name,
                    inner));
        }
        return new ParquetColumn(
                name, entry.map(NameMapping.Entry::fieldId).orElse(null), shape, encoding, mapped, leafIndex);
    }

    private static final class Parser {
        private final Iterator<SchemaElement> elements;
        private int leaves;

        Parser(Iterator<SchemaElement> elements) {
            this.elements = elements;
        }

        ParquetColumn next(boolean wrapper) {
            SchemaElement element = elements.next();
            String name = element.getName();
            Integer id = element.isSetField_id() ? element.getField_id() : null;
            int first = leaves;
            Shape shape = shapeOf(element, wrapper);
            List<ParquetColumn> children = new ArrayList<>();
            for (int i = 0; i < element.getNum_children(); i++) {
                children.add(next(shape == Shape.LIST || shape == Shape.MAP));
            }
            leaves += children.isEmpty() && element.isSetType() ? 1 : 0;
            if (shape == Shape.MAP || (shape == Shape.LIST && isWrapper(name, children.get(0)))) {
                children = children.get(0).children;
            }
            String encoding = element.getType() + " " + element.getConverted_type() + " " + element.getPrecision() + " "
                    + element.getScale() + " " + element.getLogicalType();
            ParquetColumn column = new ParquetColumn(name, id, shape, encoding, children, first);
            // Outside a list or map, a repeated field is a list of itself.
            boolean bareList = !wrapper && element.getRepetition_type() == FieldRepetitionType.REPEATED;
            return bareList
                    ? new ParquetColumn(
                            name,
                            id,
                            Shape.LIST,
                            "",
                            List.of(new ParquetColumn(name, null, shape, encoding, children, first)),
                            first)
                    : column;
        }

        /** Parquet's rules for telling the middle level of a list from the element of an old two-level one. */
        private static boolean isWrapper(String list, ParquetColumn repeated) {
            return repeated.shape == Shape.STRUCT
                    && repeated.children.size() == 1
                    && !repeated.children.get(0).isBareList()
                    && !repeated.name.equals("array")
                    && !repeated.name.equals(list + "_tuple");
        }

        private static Shape shapeOf(SchemaElement element, boolean wrapper) {
            if (element.getNum_children() == 0) {
                return shapeOfLeaf(element);
            }
            if (element.isSetLogicalType() && element.getLogicalType().isSetVARIANT()) {
                return Shape.VARIANT;
            }
            ConvertedType converted = element.getConverted_type();
            if (converted == ConvertedType.LIST
                    || (element.isSetLogicalType() && element.getLogicalType().isSetLIST())) {
                return Shape.LIST;
            }
            boolean map = converted == ConvertedType.MAP
                    || (converted == ConvertedType.MAP_KEY_VALUE && !wrapper)
                    || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
            return map ? Shape.MAP : Shape.STRUCT;
        }

        private static Shape shapeOfLeaf(SchemaElement element) {
            LogicalType logical = element.getLogicalType();
            if (element.getConverted_type() == ConvertedType.UTF8 || (logical != null && logical.isSetSTRING())) {
                return Shape.TEXT;
            }
            if (logical != null) {
                return logical.isSetTIMESTAMP() && logical.getTIMESTAMP().isIsAdjustedToUTC()
                        ? Shape.ZONED
                        : Shape.VALUE;
            }
            if (element.isSetConverted_type() || !element.isSetType()) {
                return Shape.VALUE;
            }
            return switch (element.getType()) {
                case INT96 -> Shape.INT96;
                case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Shape.BYTES;
                default -> Shape.VALUE;
            };
        }
    }

    // Written out, since making a record's own delays a first answer.
    @Override
    public boolean equals(Object other) {
        return other instanceof ParquetColumn that
                && name.equals(that.name)
                && Objects.equals(fieldId, that.fieldId)
                && shape == that.shape
                && encoding.equals(that.encoding)
                && children.equals(that.children)
                && leafIndex == that.leafIndex;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, fieldId, shape, encoding, children, leafIndex);
    }
}
