package dev.serac.dialect.internal.syntax;

import static java.util.stream.Collectors.joining;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.Limits;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Types as SQL spells them: Spark's names, and Iceberg's where they do not clash. */
public final class TypeSyntax {
    private static final List<String> NAMES = List.of(
            "BOOLEAN",
            "INT",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL",
            "DATE",
            "TIME",
            "TIMESTAMP",
            "TIMESTAMP_NTZ",
            "TIMESTAMP_NS",
            "TIMESTAMPTZ_NS",
            "STRING",
            "UUID",
            "FIXED",
            "BINARY",
            "VARIANT",
            "GEOMETRY",
            "GEOGRAPHY",
            "UNKNOWN",
            "STRUCT",
            "ARRAY",
            "MAP");

    private TypeSyntax() {}

    public static Type parse(Cursor in) {
        return parse(in, 0);
    }

    private static Type parse(Cursor in, int depth) {
        if (depth > Limits.TYPE_DEPTH) {
            throw in.error("Types nest more than " + Limits.TYPE_DEPTH + " deep");
        }
        Type type = base(in, depth + 1);
        for (;
                in.peek().kind() == Token.Kind.GROUP
                        && in.peek().text().equals("[")
                        && in.peek().children().isEmpty();
                in.next()) {
            type = Types.list(type);
        }
        return type;
    }

    public static String spell(Type type) {
        List<Field> children = type.children();
        return switch (type.kind()) {
            case LONG -> "BIGINT";
            case TIMESTAMPTZ -> "TIMESTAMP";
            case TIMESTAMP -> "TIMESTAMP_NTZ";
            case DECIMAL -> type.toString().toUpperCase(Locale.ROOT).replace(" ", "");
            case FIXED -> "FIXED(" + ((Type.Fixed) type).length() + ")";
            case GEOMETRY ->
                type.equals(Types.GEOMETRY)
                        ? "GEOMETRY"
                        : "GEOMETRY(" + SqlText.string(((Type.Geometry) type).crs()) + ")";
            case GEOGRAPHY ->
                type.equals(Types.GEOGRAPHY)
                        ? "GEOGRAPHY"
                        : "GEOGRAPHY(" + SqlText.string(((Type.Geography) type).crs()) + ", "
                                + SqlText.string(((Type.Geography) type).algorithm()) + ")";
            case STRUCT ->
                children.stream()
                        .map(field -> SqlText.name(field.name()) + ": " + spellWithTraits(field))
                        .collect(joining(", ", "STRUCT<", ">"));
            case LIST -> "ARRAY<" + spellWithTraits(children.get(0)) + ">";
            case MAP -> "MAP<" + spell(children.get(0).type()) + ", " + spellWithTraits(children.get(1)) + ">";
            default -> type.kind().name();
        };
    }

    public static String spellWithTraits(Field field) {
        return spell(field.type())
                + (field.required() ? " NOT NULL" : "")
                + (field.doc() == null ? "" : " COMMENT " + SqlText.string(field.doc()));
    }

    private static Type base(Cursor in, int depth) {
        if (in.peek().kind() != Token.Kind.WORD) {
            throw in.expected("a type");
        }
        Token word = in.next();
        return switch (word.upper()) {
            case "BOOLEAN", "BOOL" -> Types.BOOLEAN;
            case "INT", "INTEGER", "SMALLINT", "TINYINT", "SHORT", "BYTE" -> Types.INT;
            case "BIGINT", "LONG" -> Types.LONG;
            case "FLOAT", "REAL" -> Types.FLOAT;
            case "DOUBLE" -> {
                in.accept("PRECISION");
                yield Types.DOUBLE;
            }
            case "DECIMAL", "DEC", "NUMERIC" ->
                in.peek().isParentheses()
                        ? in.parenthesised(inner ->
                                Types.decimal(inner.smallNumber(), inner.accept(",") ? inner.smallNumber() : 0))
                        : Types.decimal(10, 0);
            case "DATE" -> Types.DATE;
            case "TIME" -> {
                if (in.peek().isParentheses() && in.parenthesised(Cursor::smallNumber) != 6) {
                    throw unsupported("a TIME with fewer than six digits of fraction", in, word);
                }
                in.accept("WITHOUT", "TIME", "ZONE");
                yield Types.TIME;
            }
            case "INTERVAL" -> throw unsupported("a column of intervals, which Iceberg lacks", in, word);
            case "TIMESTAMP" -> {
                in.accept("WITH", "TIME", "ZONE");
                yield in.accept("WITHOUT", "TIME", "ZONE") ? Types.TIMESTAMP : Types.TIMESTAMPTZ;
            }
            case "TIMESTAMPTZ", "TIMESTAMP_LTZ" -> Types.TIMESTAMPTZ;
            case "TIMESTAMP_NTZ" -> Types.TIMESTAMP;
            case "TIMESTAMP_NS" -> Types.TIMESTAMP_NS;
            case "TIMESTAMPTZ_NS" -> Types.TIMESTAMPTZ_NS;
            // Iceberg's strings have no length, so other engines drop it too.
            case "STRING", "TEXT", "VARCHAR", "CHAR", "CHARACTER" -> {
                if (in.peek().isParentheses()) {
                    in.parenthesised(Cursor::smallNumber);
                }
                yield Types.STRING;
            }
            case "UUID" -> Types.UUID;
            case "FIXED" ->
                Types.fixed(
                        in.peek().kind() == Token.Kind.GROUP
                                ? in.inside(in.next()).smallNumber()
                                : in.parenthesised(Cursor::smallNumber));
            case "BINARY", "VARBINARY", "BLOB" -> Types.BINARY;
            case "VARIANT" -> Types.VARIANT;
            case "UNKNOWN", "VOID" -> Types.UNKNOWN;
            case "GEOMETRY" ->
                in.peek().isParentheses() ? in.parenthesised(inner -> new Type.Geometry(crs(inner))) : Types.GEOMETRY;
            case "GEOGRAPHY" ->
                in.peek().isParentheses()
                        ? in.parenthesised(inner -> new Type.Geography(
                                crs(inner),
                                inner.accept(",") ? inner.next().text().toLowerCase(Locale.ROOT) : "spherical"))
                        : Types.GEOGRAPHY;
            case "STRUCT" ->
                bracketed(in, inner -> new Type.Struct(inner.separated(field -> structField(field, depth))));
            case "ARRAY", "LIST" -> bracketed(in, inner -> new Type.ListOf(part("element", inner, depth)));
            case "MAP" ->
                bracketed(in, inner -> {
                    Field key = part("key", inner, depth).withRequired(true);
                    inner.expect(",");
                    return new Type.MapOf(key, part("value", inner, depth));
                });
            default ->
                throw new InvalidInputException(
                        ErrorCode.UNSUPPORTED_DATATYPE,
                        "Unknown type '" + word.text() + "'." + Names.suggestion(word.text(), NAMES)
                                + in.script().pointAt(word.start()));
        };
    }

    private static UnsupportedFeatureException unsupported(String type, Cursor in, Token word) {
        return new UnsupportedFeatureException(
                "Serac does not support " + type + "." + in.script().pointAt(word.start()));
    }

    /** A bare number is an SRID, as in Spark. */
    private static String crs(Cursor in) {
        if (in.at("ANY")) {
            throw unsupported("shapes of ANY reference system, since an Iceberg type has one", in, in.peek());
        } else if (in.peek().kind() != Token.Kind.NUMBER) {
            return in.peek().kind() == Token.Kind.STRING
                    ? in.string()
                    : in.script().textOf(in.until(",").remaining());
        }
        int srid = in.smallNumber();
        return srid == 4326 ? Types.DEFAULT_CRS : "srid:" + srid;
    }

    private static Type bracketed(Cursor in, Function<Cursor, Type> content) {
        if (in.peek().isParentheses()) {
            return in.parenthesised(content);
        }
        in.expect("<");
        Type type = content.apply(in);
        in.expect(">");
        return type;
    }

    private static Field structField(Cursor in, int depth) {
        String name = in.name();
        in.accept(":");
        Field field = part(name, in, depth);
        return in.accept("COMMENT") ? field.withDoc(in.string()) : field;
    }

    private static Field part(String name, Cursor in, int depth) {
        return Field.optional(name, parse(in, depth)).withRequired(in.accept("NOT", "NULL"));
    }
}
