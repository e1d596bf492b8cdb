package dev.serac.engine.internal.restricted;

import static java.util.stream.Collectors.joining;

import dev.serac.engine.internal.QueryRows;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.value.RawText;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The start of a query's result as text, for people to look at. Long values are cut before they leave the engine.
 *
 * @param cut whether the result has more rows
 */
public record ResultText(List<Field> columns, List<List<@Nullable String>> rows, boolean cut) {
    public static final int LONGEST_CELL = 2000;

    private static final int MOST_CHARACTERS = 4 << 20;
    private static final int CELL_OVERHEAD = 8;

    public static ResultText of(Workspace workspace, String query, int mostRows) {
        List<Field> columns = workspace.describe(query).stream()
                .map(EngineType.Member::toField)
                .toList();
        List<String> names = Sql.numbered("c", columns.size());
        QueryRows result = workspace.query(IntStream.range(0, names.size())
                        .mapToObj(i -> shortened(names.get(i), columns.get(i).type()))
                        .collect(joining(", ", "SELECT ", " FROM "))
                + Sql.renamed(query, names) + " LIMIT " + (mostRows + 1));
        ResultText shown = of(result.columns(), result.rows(), mostRows);
        result.abandon();
        return new ResultText(columns, shown.rows, shown.cut);
    }

    /** @param values internal values */
    public static ResultText of(List<Field> columns, Stream<List<@Nullable Object>> values, int mostRows) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        long characters = 0;
        Iterator<List<@Nullable Object>> remaining = values.iterator();
        while (rows.size() < mostRows && characters < MOST_CHARACTERS && remaining.hasNext()) {
            List<@Nullable String> row = new ArrayList<>();
            for (Object value : remaining.next()) {
                String text =
                        value == null ? null : text(columns.get(row.size()).type(), value);
                characters += CELL_OVERHEAD + (text == null ? 0 : text.length());
                row.add(text);
            }
            rows.add(row);
        }
        return new ResultText(columns, rows, remaining.hasNext());
    }

    private static String shortened(String value, Type type) {
        String most = String.valueOf(LONGEST_CELL + 1);
        return switch (type.kind()) {
            case STRING, GEOMETRY, STRUCT, LIST, MAP -> "left(CAST(" + value + " AS VARCHAR), " + most + ")";
            case VARIANT ->
                "CASE WHEN " + value + " IS NOT NULL THEN left(CAST(CAST(" + value + " AS JSON) AS VARCHAR), " + most
                        + ") END";
            case BINARY -> value + "[1:" + most + "]";
            default -> value;
        };
    }

    private static String text(Type type, Object value) {
        String whole = type.isNested() ? value.toString() : Values.text(type, value);
        if (type.isNested() || type.kind() == Type.Kind.VARIANT) {
            whole = RawText.withVariantNulls(whole);
        }
        String start = Values.prefix(whole, LONGEST_CELL);
        return start.length() < whole.length() ? start + "…" : whole;
    }
}
