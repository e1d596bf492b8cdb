package dev.serac.dialect.internal.syntax;

import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells names, text and values in the SQL that users write. Code that generates such SQL puts users' text into it only through here. */
public final class SqlText {
    /** The words that mean something else where a column can stand. */
    private static final Set<String> KEYWORDS =
            Set.of("NULL TRUE FALSE CASE NOT FROM WHERE SELECT THEN ELSE UNION HAVING DISTINCT ALL".split(" "));

    private SqlText() {}

    /** A name, in backticks unless it is plain. */
    public static String name(String name) {
        boolean plain = !name.isEmpty()
                && !Character.isDigit(name.charAt(0))
                && name.chars().allMatch(c -> c == '_' || (c < 128 && Character.isLetterOrDigit(c)))
                && !KEYWORDS.contains(name.toUpperCase(Locale.ROOT));
        return plain ? name : backticked(name);
    }

    /** A name of parts with dots between. */
    public static String name(List<String> parts) {
        return parts.stream().map(SqlText::name).collect(joining("."));
    }

    public static String backticked(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** Text in quotes. What looks like a script's variable is escaped too, so that nothing is put in its place. */
    public static String string(String text) {
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", "\\'")
                        .replace("\0", "\\u0000")
                        .replace("${", "$\\{") + "'";
    }

    /** An expression for an internal value of a table. It has the value's type. */
    public static String literal(Type type, @Nullable Object value) {
        if (value == null) {
            return cast("NULL", type);
        }
        List<Field> children = type.children();
        return switch (type.kind()) {
            case BOOLEAN, INT -> value.toString();
            case LONG -> value + "L";
            case STRING -> string((String) value);
            case FIXED, BINARY -> "X'" + value + "'";
            case GEOMETRY, GEOGRAPHY -> "st_geomfromwkb(X'" + value + "')";
            case VARIANT -> "parse_json(" + string((String) value) + ")";
            case STRUCT ->
                IntStream.range(0, children.size())
                        .mapToObj(i -> string(children.get(i).name()) + ", "
                                + literal(children.get(i).type(), ((List<?>) value).get(i)))
                        .collect(joining(", ", "named_struct(", ")"));
            case LIST ->
                collection(
                        "array",
                        type,
                        ((List<?>) value)
                                .stream()
                                        .map(item -> literal(children.get(0).type(), item))
                                        .toList());
            case MAP ->
                collection(
                        "map",
                        type,
                        ((Map<?, ?>) value)
                                .entrySet().stream()
                                        .map(entry -> literal(children.get(0).type(), entry.getKey()) + ", "
                                                + literal(children.get(1).type(), entry.getValue()))
                                        .toList());
            default -> cast(string(Values.text(type, value)), type);
        };
    }

    private static String collection(String function, Type type, List<String> items) {
        return items.isEmpty() ? cast(function + "()", type) : function + "(" + String.join(", ", items) + ")";
    }

    /** A cast knows nothing of required parts. */
    private static String cast(String expression, Type type) {
        return "CAST(" + expression + " AS " + TypeSyntax.spell(optional(type)) + ")";
    }

    private static Type optional(Type type) {
        return type.isNested()
                ? type.withChildren(type.children().stream()
                        .map(child -> Field.optional(child.name(), optional(child.type())))
                        .toList())
                : type;
    }
}
