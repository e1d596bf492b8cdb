package dev.serac.dialect.internal.syntax;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import dev.serac.schema.Transform;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Partition terms, sort keys and property lists. */
public final class LayoutSyntax {
    private static final List<String> TRANSFORMS =
            List.of("year", "month", "day", "hour", "bucket", "truncate", "identity");

    private LayoutSyntax() {}

    public static Term term(Cursor in) {
        if (!in.peek(1).isParentheses() || in.atIdentifier()) {
            return Term.identity(in.column());
        }
        Token function = in.next();
        return in.parenthesised(arguments -> switch (function.upper()) {
            case "IDENTITY" -> Term.identity(arguments.column());
            case "YEAR", "YEARS" -> Term.year(arguments.column());
            case "MONTH", "MONTHS" -> Term.month(arguments.column());
            case "DAY", "DAYS", "DATE" -> Term.day(arguments.column());
            case "HOUR", "HOURS", "DATE_HOUR" -> Term.hour(arguments.column());
            case "BUCKET", "TRUNCATE" -> withNumber(function.text().toLowerCase(Locale.ROOT), arguments);
            default ->
                throw new InvalidInputException(
                        "Unknown transform '" + function.text() + "'." + Names.suggestion(function.text(), TRANSFORMS)
                                + in.script().pointAt(function.start()));
        });
    }

    public static SortKey sortKey(Cursor in) {
        Term term = term(in);
        boolean ascending = !in.accept("DESC");
        if (ascending) {
            in.accept("ASC");
        }
        return new SortKey(term, ascending, in.accept("NULLS", "FIRST") || (!in.accept("NULLS", "LAST") && ascending));
    }

    public static Map<String, String> properties(Cursor in) {
        Map<String, String> properties = new LinkedHashMap<>();
        in.listInParentheses(entry -> {
            String key = propertyKey(entry);
            entry.accept("=");
            boolean bare = entry.peek().kind() == Token.Kind.NUMBER || entry.at("TRUE") || entry.at("FALSE");
            if (properties.put(key, bare ? entry.next().text().toLowerCase(Locale.ROOT) : entry.string()) != null) {
                throw new InvalidInputException(ErrorCode.DUPLICATE_KEY, "The property '" + key + "' is given twice.");
            }
            return key;
        });
        return properties;
    }

    public static String propertyKey(Cursor in) {
        return in.peek().kind() == Token.Kind.STRING ? in.string() : in.column();
    }

    /** The number may stand before or after the column. */
    private static Term withNumber(String name, Cursor in) {
        String first = in.peek().isName() ? in.column() : null;
        if (first != null) {
            in.expect(",");
        }
        Transform transform = new Transform(name, in.smallNumber());
        if (first == null) {
            in.expect(",");
        }
        return new Term(transform, first != null ? first : in.column());
    }
}
