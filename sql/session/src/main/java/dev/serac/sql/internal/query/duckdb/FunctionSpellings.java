package dev.serac.sql.internal.query.duckdb;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.syntax.TypeSyntax;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.FilterSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.engine.internal.sql.TransformCallSql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.Limits;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes casts, and the calls of those of Spark's functions that DuckDB spells otherwise. */
final class FunctionSpellings {
    private static final Map<String, String> RENAMED = Map.of(
            "NVL",
            "coalesce",
            "EXPLODE",
            "unnest",
            "SIZE",
            "len",
            "STARTSWITH",
            "starts_with",
            "ENDSWITH",
            "ends_with");
    /** Types that DuckDB has, and that Iceberg would widen. */
    private static final Set<String> NARROW = Set.of("TINYINT", "SMALLINT");

    private final QueryRewriter rewriter;
    private final DuckDbQuery out;
    private final Cursor in;

    FunctionSpellings(QueryRewriter rewriter, Cursor in) {
        this.rewriter = rewriter;
        this.out = rewriter.out;
        this.in = in;
    }

    /** Writes a call whose brackets are next, unless DuckDB can take it as it stands. */
    boolean function(Token name) {
        Cursor inner = in.inside(in.peek());
        if (QueryRewriter.startsQuery(inner.peek()) && !inner.peek().isParentheses()) {
            return false;
        }
        List<Cursor> arguments =
                Token.split(inner.remaining(), ",").stream().map(inner::over).toList();
        switch (name.upper()) {
            case "CAST", "TRY_CAST" -> cast(name, inner);
            case "ARRAY" -> list("list_value(", arguments, ")");
            case "MAP" -> map(name, arguments);
            case "NAMED_STRUCT" -> namedStruct(name, arguments);
            case "STRUCT" -> struct(arguments);
            case "PARSE_JSON" -> list("CAST(CAST(", counted(name, arguments, 1, 1), " AS JSON) AS VARIANT)");
            case "ST_GEOMFROMTEXT", "ST_GEOMFROMWKT", "ST_GEOGFROMTEXT" ->
                list("CAST(", counted(name, arguments, 1, 1), " AS GEOMETRY)");
            case "TO_JSON" -> toJson(arguments);
            case "ST_INTERSECTS_BOX" -> boxTest(Type.Kind.GEOMETRY, counted(name, arguments, 5, 5));
            case "ST_GEOG_INTERSECTS_BOX" -> boxTest(Type.Kind.GEOGRAPHY, counted(name, arguments, 5, 5));
            case "VARIANT_GET", "TRY_VARIANT_GET" -> variantGet(name, counted(name, arguments, 2, 3));
            default -> {
                String renamed = RENAMED.get(name.upper());
                if (renamed == null) {
                    return false;
                }
                list(renamed + "(", arguments, ")");
            }
        }
        in.next();
        return true;
    }

    /** Iceberg's {@code system.bucket(16, id)} and its like. */
    void transform(Token name, Cursor inner) {
        String function = name.text().toLowerCase(Locale.ROOT);
        Transform transform = switch (function) {
            case "years" -> Transform.YEAR;
            case "months" -> Transform.MONTH;
            case "days" -> Transform.DAY;
            case "hours" -> Transform.HOUR;
            case "bucket", "truncate" -> {
                int parameter = inner.smallNumber();
                inner.expect(",");
                yield new Transform(function, parameter);
            }
            default ->
                throw Names.unknown(
                        ErrorCode.UNRESOLVED_ROUTINE,
                        "system function",
                        function,
                        List.of("bucket", "truncate", "years", "months", "days", "hours"));
        };
        Cursor argument = inner.until(",");
        inner.expectEnd();
        list(
                "list_transform([",
                List.of(argument),
                "], lambda " + TransformCallSql.ARGUMENT + ": " + TransformCallSql.of(transform) + ")[1]");
    }

    private void cast(Token name, Cursor inner) {
        out.text(name.text() + "(");
        rewriter.expression(inner.until("AS"));
        inner.expect("AS");
        out.text(" AS " + castType(inner).orElse("") + " ");
        rewriter.expression(inner.copy());
        out.text(")");
    }

    /** Empty for a type that only DuckDB knows, whose tokens are left to pass as they are. */
    static Optional<String> castType(Cursor in) {
        int start = in.position();
        try {
            return in.peek().isAny(NARROW) ? Optional.empty() : Optional.of(Sql.type(TypeSyntax.parse(in)));
        } catch (InvalidInputException | UnsupportedFeatureException notOurs) {
            // Only our spelling has angle brackets, so DuckDB could say nothing better.
            if (in.since(start).stream().anyMatch(token -> token.is("<"))
                    || in.position() - start > Limits.TYPE_DEPTH) {
                throw notOurs;
            }
            in.rewind(start);
            return Optional.empty();
        }
    }

    private void map(Token name, List<Cursor> arguments) {
        if (arguments.size() == 2
                && arguments.stream()
                        .allMatch(argument -> argument.peek().text().equals("[")
                                && argument.peek().kind() == Token.Kind.GROUP)) {
            list("map(", arguments, ")");
            return;
        }
        requirePairs(name, arguments);
        list(
                "map([",
                IntStream.range(0, arguments.size() / 2)
                        .mapToObj(i -> arguments.get(2 * i))
                        .toList(),
                "], ");
        list(
                "[",
                IntStream.range(0, arguments.size() / 2)
                        .mapToObj(i -> arguments.get(2 * i + 1))
                        .toList(),
                "])");
    }

    private void namedStruct(Token name, List<Cursor> arguments) {
        requirePairs(name, arguments);
        List<String> names = new ArrayList<>();
        List<Cursor> values = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i += 2) {
            names.add(arguments.get(i).string());
            arguments.get(i).expectEnd();
            values.add(arguments.get(i + 1));
        }
        pack(names, values);
    }

    private void pack(List<String> names, List<Cursor> values) {
        List<String> apart = CaseCollisions.namesApart(names);
        if (!apart.equals(names)) {
            rewriter.select.noteTwinFields();
        }
        out.text("struct_pack(");
        for (int i = 0; i < names.size(); i++) {
            out.text((i == 0 ? "" : ", ") + Sql.name(apart.get(i)) + " := ");
            rewriter.expression(values.get(i));
        }
        out.text(")");
    }

    /** A field is named by its alias or its column, and otherwise by its place. */
    private void struct(List<Cursor> arguments) {
        List<String> names = new ArrayList<>();
        List<Cursor> values = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            Cursor value = arguments.get(i).until("AS");
            List<Token> tokens = value.remaining();
            Token last = tokens.get(tokens.size() - 1);
            boolean column = last.isName()
                    && !last.isAny(Set.of("NULL", "TRUE", "FALSE"))
                    && tokens.stream().allMatch(token -> token.isName() || token.is("."))
                    && (tokens.size() == 1 || tokens.get(1).is("."));
            names.add(arguments.get(i).accept("AS") ? arguments.get(i).name() : column ? last.text() : "col" + (i + 1));
            values.add(value);
        }
        pack(names, values);
    }

    private void boxTest(Type.Kind kind, List<Cursor> arguments) {
        list(FilterSql.boxFunction(kind) + "(hex(st_aswkb(", arguments.subList(0, 1), ")), ");
        list("", arguments.subList(1, 5), ")");
    }

    private void variantGet(Token name, List<Cursor> arguments) {
        Type type = arguments.size() == 2
                ? Types.VARIANT
                : TypeSyntax.parse(Script.single(arguments.get(2).string()));
        String extract = type.isNested() || type.kind() == Type.Kind.VARIANT ? "json_extract" : "json_extract_string";
        list(
                (name.is("VARIANT_GET") ? "CAST(" : "TRY_CAST(") + extract + "(CAST(",
                arguments.subList(0, 1),
                " AS JSON), ");
        list("", arguments.subList(1, 2), ") AS " + Sql.type(type) + ")");
    }

    /** Fields whose names differ only by case have a suffix in the engine, which must not reach the keys. */
    private void toJson(List<Cursor> arguments) {
        SelectScope select = rewriter.select;
        out.later(() -> select.queryHasTwins() ? "CAST(regexp_replace(" : "");
        list("to_json(", arguments, ")");
        out.later(() -> select.queryHasTwins()
                ? ", " + Sql.string(CaseCollisions.SUFFIXES + "\":") + ", '\":', 'g') AS JSON)"
                : "");
    }

    private void list(String open, List<Cursor> items, String close) {
        out.text(open);
        for (int i = 0; i < items.size(); i++) {
            out.text(i == 0 ? "" : ", ");
            rewriter.expression(items.get(i));
        }
        out.text(close);
    }

    private List<Cursor> counted(Token name, List<Cursor> arguments, int least, int most) {
        if (arguments.size() < least || arguments.size() > most) {
            throw in.script()
                    .syntaxError(
                            name.start(),
                            name.text() + " takes "
                                    + (least == most
                                            ? Outcome.count(least, "argument")
                                            : least + " or " + most + " arguments"));
        }
        return arguments;
    }

    private void requirePairs(Token name, List<Cursor> arguments) {
        if (arguments.size() % 2 != 0) {
            throw in.script().syntaxError(name.start(), name.text() + " takes a value for each key");
        }
    }
}
