package dev.serac.dialect.internal.parse;

import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.SMALLINT;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.TypeSyntax;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.type.IntervalUnit;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.Limits;
import java.util.List;

/** Types as casts and schemas spell them. */
public final class TypeParser {
    private TypeParser() {}

    public static DataType parse(Cursor in) {
        return parse(in, 0);
    }

    /** A type, or columns as in {@code a INT, b STRING}, which make a struct. */
    public static DataType schema(String text) {
        Cursor in = Script.single(text);
        try {
            DataType type = parse(in);
            in.expectEnd();
            return type;
        } catch (InvalidInputException noType) {
            in.rewind(0);
            DataType columns = new DataType.Struct(in.separated(TypeParser::column));
            in.expectEnd();
            return columns;
        }
    }

    /** A name and a type. */
    public static DataType.Member column(Cursor in) {
        return member(in, 0);
    }

    /** The units after INTERVAL, as in {@code DAY TO SECOND}. */
    static DataType.Interval intervalUnits(Cursor in) {
        IntervalUnit first = unit(in);
        IntervalUnit last = in.accept("TO") ? unit(in) : first;
        if (first.countsMonths() != last.countsMonths()
                || first.compareTo(last) > 0
                || (first == last && in.peek(-2).is("TO"))) {
            throw in.error("An interval cannot go from " + first + " to " + last);
        }
        return new DataType.Interval(first, last);
    }

    private static IntervalUnit unit(Cursor in) {
        IntervalUnit unit = IntervalUnit.named(in.peek().text()).orElseThrow(() -> in.expected("a unit such as DAY"));
        in.next();
        return unit;
    }

    private static DataType parse(Cursor in, int depth) {
        if (depth > Limits.TYPE_DEPTH) {
            throw in.error("Types nest more than " + Limits.TYPE_DEPTH + " deep");
        }
        if (in.acceptAny("TINYINT", "BYTE")) {
            return TINYINT;
        } else if (in.acceptAny("SMALLINT", "SHORT")) {
            return SMALLINT;
        } else if (in.accept("INTERVAL")) {
            return IntervalUnit.named(in.peek().text()).isPresent() ? intervalUnits(in) : INTERVAL;
        } else if (in.accept("ARRAY", "<")) {
            return closed(in, new DataType.ArrayOf(parse(in, depth + 1)));
        } else if (in.accept("MAP", "<")) {
            DataType key = parse(in, depth + 1);
            in.expect(",");
            return closed(in, new DataType.MapOf(key, parse(in, depth + 1)));
        } else if (in.accept("STRUCT", "<")) {
            return closed(
                    in,
                    new DataType.Struct(in.at(">") ? List.of() : in.separated(member -> member(member, depth + 1))));
        }
        Position at = Position.of(in);
        DataType type = IcebergTypes.toSql(TypeSyntax.parse(in));
        if (type instanceof DataType.Decimal decimal && (decimal.scale() < 0 || decimal.wholeDigits() < 0)) {
            throw at.error(ErrorCode.PARSE_SYNTAX_ERROR, "A decimal's scale must be from 0 to its precision.");
        }
        if (in.at("COLLATE")) {
            throw Position.of(in).unsupported("collations");
        }
        return type;
    }

    private static DataType closed(Cursor in, DataType type) {
        in.expect(">");
        return type;
    }

    private static DataType.Member member(Cursor in, int depth) {
        String name = in.name();
        in.accept(":");
        DataType type = parse(in, depth);
        in.accept("NOT", "NULL");
        if (in.accept("COMMENT")) {
            in.string();
        }
        return new DataType.Member(name, type);
    }
}
