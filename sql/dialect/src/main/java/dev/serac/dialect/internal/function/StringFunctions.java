package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.TypeGroup.ARRAY;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.text.LetterCase;
import dev.serac.dialect.internal.function.text.TextParts;
import dev.serac.dialect.internal.function.text.Words;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.Expected;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.value.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions on text, some of which take bytes or arrays too. */
final class StringFunctions {
    static final String NAMES =
            "concat concat_ws elt length len char_length character_length octet_length bit_length upper ucase"
                    + " lower lcase initcap reverse substring substr left right overlay substring_index split_part trim ltrim rtrim btrim"
                    + " lpad rpad repeat space replace translate contains startswith endswith instr locate position find_in_set ascii"
                    + " chr char quote soundex levenshtein luhn_check mask sentences collation";

    private static final Expected TEXT_OR_BYTES = STRING.or(BINARY);
    private static final DataType TEXTS = new DataType.ArrayOf(STRING);
    private static final Typed.Literal EMPTY = Typed.Literal.of("");

    private StringFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "concat" -> concat(call);
            case "concat_ws" -> joined(call.atLeast(1).expect(0, STRING));
            case "elt" -> chosen(call.atLeast(2).expect(0, INT));
            case "length", "len", "char_length", "character_length" -> length(call, "length({0})", "octet_length({0})");
            case "octet_length" -> length(call, "strlen({0})", "octet_length({0})");
            case "bit_length" -> length(call, "strlen({0}) * 8", "octet_length({0}) * 8");
            case "upper", "ucase" -> nativeForAscii(call, "upper({0})", LetterCase::upper);
            case "lower", "lcase" -> nativeForAscii(call, "lower({0})", LetterCase::lower);
            case "initcap" ->
                nativeForAscii(
                        call,
                        "array_to_string(list_transform(string_split(lower({0}), ' '), lambda {w}: upper({w}[1]) || {w}[2:]), ' ')",
                        LetterCase::capitalised);
            case "reverse" ->
                call.takes(STRING.or(ARRAY)).type(0) == STRING
                        ? nativeForAscii(
                                call,
                                "reverse({0})",
                                text -> new StringBuilder(text).reverse().toString())
                        : call.sql(call.type(0), "list_reverse({0})");
            case "substring", "substr" ->
                substring(call.defaults(2, Typed.Literal.of(Integer.MAX_VALUE)).takes(TEXT_OR_BYTES, INT, INT));
            case "left" ->
                call.takes(TEXT_OR_BYTES, INT).other("substring", call.get(0), Typed.Literal.of(1), call.get(1));
            case "right" -> right(call.takes(STRING, INT));
            case "overlay" -> overlay(call.defaults(3, Typed.Literal.of(-1)));
            case "substring_index" -> upToDelimiter(call.takes(STRING, STRING, INT));
            case "split_part" -> splitPart(call.takes(STRING, STRING, INT));
            case "trim" -> trim(call, "BOTH");
            case "ltrim" -> trim(call, "LEADING");
            case "rtrim" -> trim(call, "TRAILING");
            case "btrim" ->
                call.takesUpTo(1, STRING, STRING).sql(STRING, call.size() == 1 ? "trim({0}, ' ')" : "trim({*})");
            case "lpad", "rpad" -> padded(call.count(2, 3));
            case "repeat" -> call.takes(STRING, INT).sql(STRING, "repeat({*})");
            case "space" -> call.takes(INT).sql(STRING, "repeat(' ', {0})");
            case "replace" ->
                call.defaults(2, EMPTY).takes(STRING, STRING, STRING).sql(STRING, "replace({*})");
            case "translate" ->
                known(call.takes(STRING, STRING, STRING), 2) instanceof String to && to.indexOf(0) < 0
                        ? call.sql(STRING, "translate({*})")
                        : call.java(STRING, in -> TextParts.translated(in.text(0), in.text(1), in.text(2)));
            case "contains" -> search(call, "contains", String::contains);
            case "startswith" -> search(call, "starts_with", String::startsWith);
            case "endswith" -> search(call, "ends_with", String::endsWith);
            case "instr" -> call.takes(STRING, STRING).sql(INT, "CAST(instr({*}) AS {type})");
            case "locate", "position" ->
                locate(call.defaults(2, Typed.Literal.of(1)).takes(STRING, STRING, INT));
            case "find_in_set" ->
                call.takes(STRING, STRING)
                        .sql(
                                INT,
                                "CASE WHEN {0} IS NOT NULL AND {1} IS NOT NULL THEN coalesce(list_position(string_split({1}, ','), {0}), 0) END");
            case "ascii" -> call.takes(STRING).sql(INT, "ascii({0})");
            case "chr", "char" ->
                call.takes(BIGINT).sql(STRING, "CASE WHEN {0} < 0 THEN '' ELSE chr(CAST({0} & 255 AS INTEGER)) END");
            case "quote" -> call.takes(STRING).sql(STRING, "'''' || replace({0}, '''', '\\''') || ''''");
            case "soundex" -> call.takes(STRING).java(STRING, in -> Words.soundex(in.text(0)));
            case "levenshtein" ->
                call.takesUpTo(2, STRING, STRING, INT).java(INT, in -> {
                    int distance = Words.distance(in.text(0), in.text(1));
                    return in.size() == 3 && distance > in.whole(2) ? -1 : distance;
                });
            case "luhn_check" -> call.takes(STRING).java(BOOLEAN, in -> Words.passesLuhnCheck(in.text(0)));
            case "mask" -> mask(call);
            case "sentences" ->
                call.defaults(1, EMPTY, EMPTY)
                        .expectFrom(0, STRING)
                        .javaTakingNulls(
                                new DataType.ArrayOf(TEXTS),
                                in -> in.get(0) instanceof String text
                                        ? Words.sentences(text, (String) in.get(1), (String) in.get(2))
                                        : null);
            case "collation" -> {
                call.takes(STRING);
                yield Typed.Literal.of("SYSTEM.BUILTIN.UTF8_BINARY");
            }
            default -> throw call.notOfFamily();
        };
    }

    /** The value of an argument if it is constant, and else null. */
    static @Nullable Object known(Call call, int index) {
        return call.isConstant(index) ? call.constant(index) : null;
    }

    /** Casts the arguments in this range to text, unless all of them are bytes. */
    private static DataType textOrBytes(Call call, int from, int to) {
        DataType type = IntStream.range(from, to).allMatch(i -> call.type(i) == BINARY) ? BINARY : STRING;
        IntStream.range(from, to).forEach(i -> call.expect(i, type));
        return type;
    }

    /** Bytes go as a text with one character for each, so that one piece of Java serves both. */
    private static String characters(Arguments in, int index) {
        return in.get(index) instanceof String text ? text : new String(in.bytes(index), ISO_8859_1);
    }

    private static Object as(DataType type, String characters) {
        return type == BINARY ? characters.getBytes(ISO_8859_1) : characters;
    }

    private static String notNegative(Call call, int index) {
        String mark = "{" + index + "}";
        return known(call, index) instanceof Long number && number >= 0
                ? mark
                : "CASE WHEN " + mark + " < 0 THEN 0 ELSE " + mark + " END";
    }

    private static Typed concat(Call call) {
        if (call.size() == 0) {
            return EMPTY;
        }
        DataType type = call.values().stream().anyMatch(value -> ARRAY.accepts(value.type()))
                ? call.unify()
                : textOrBytes(call, 0, call.size());
        return call.sql(
                type,
                IntStream.range(0, call.size()).mapToObj(i -> "{" + i + "}").collect(joining(" || ")));
    }

    private static Typed joined(Call call) {
        for (int i = 1; i < call.size(); i++) {
            call.expect(i, ARRAY.accepts(call.type(i)) ? TEXTS : STRING);
        }
        return call.sql(STRING, call.size() == 1 ? "concat_ws({0}, '')" : "concat_ws({*})");
    }

    private static Typed chosen(Call call) {
        DataType type = textOrBytes(call, 1, call.size());
        String template = IntStream.range(1, call.size())
                        .mapToObj(i -> " WHEN " + i + " THEN {" + i + "}")
                        .collect(joining("", "CASE coalesce({0}, -2147483649)", " WHEN -2147483649 THEN NULL ELSE "))
                + Failures.template(
                        ErrorCode.INVALID_ARRAY_INDEX, "The index of elt must be from 1 to " + (call.size() - 1) + ".")
                + " END";
        return call.get(0).isRepeatable()
                ? call.sql(type, template)
                : Lambdas.let(call.get(0), index -> call.set(0, index).sql(type, template));
    }

    private static Typed length(Call call, String ofText, String ofBytes) {
        return call.takes(TEXT_OR_BYTES)
                .sql(INT, "CAST(" + (call.type(0) == STRING ? ofText : ofBytes) + " AS {type})");
    }

    /** Beyond ASCII, DuckDB maps each letter to just one, and keeps accents with their letters. */
    private static Typed nativeForAscii(Call call, String template, UnaryOperator<String> change) {
        UnaryOperator<Typed> inJava =
                text -> JavaCalls.of(call.name(), STRING, List.of(text), in -> change.apply(in.text(0)));
        return call.takes(STRING).get(0) instanceof Typed.Literal
                ? inJava.apply(call.get(0))
                : Lambdas.let(
                        call.get(0),
                        text -> Typed.sql(
                                STRING,
                                "CASE WHEN strlen({0}) <> length({0}) THEN {1} ELSE " + template + " END",
                                text,
                                inJava.apply(text)));
    }

    private static Typed substring(Call call) {
        if (call.type(0) == BINARY) {
            return call.java(
                    BINARY, in -> as(BINARY, TextParts.substring(characters(in, 0), in.integer(1), in.integer(2))));
        }
        String start = known(call, 1) instanceof Long position && position != 0
                ? "{1}"
                : "CASE WHEN {1} = 0 THEN 1 ELSE {1} END";
        return call.sql(STRING, "substring({0}, " + start + ", " + notNegative(call, 2) + ")");
    }

    /** Spark does not work out the length for a NULL text, so a failure there does not count. */
    private static Typed right(Call call) {
        return Typed.sql(
                STRING,
                known(call, 1) != null ? "right({0}, {1})" : "CASE WHEN {0} IS NOT NULL THEN right({0}, {1}) END",
                call.get(0),
                call.sql(INT, notNegative(call, 1)));
    }

    private static Typed overlay(Call call) {
        DataType type = textOrBytes(call, 0, 2);
        return call.expectFrom(2, INT)
                .java(
                        type,
                        in -> as(
                                type,
                                TextParts.overlay(characters(in, 0), characters(in, 1), in.integer(2), in.integer(3))));
    }

    private static Typed upToDelimiter(Call call) {
        if (known(call, 1) instanceof String delimiter
                && delimiter.length() == 1
                && known(call, 2) instanceof Long count) {
            return call.sql(
                    STRING, "array_to_string(string_split({0}, {1})[" + (count < 0 ? "{2}:" : "1:{2}") + "], {1})");
        }
        return call.java(STRING, in -> TextParts.upToDelimiter(in.text(0), in.text(1), in.whole(2)));
    }

    private static Typed splitPart(Call call) {
        if (known(call, 1) instanceof String delimiter
                && !delimiter.isEmpty()
                && known(call, 2) instanceof Long part
                && part != 0) {
            return call.sql(STRING, "split_part({*})");
        }
        return call.sql(
                STRING,
                "CASE WHEN {0} IS NULL OR {1} IS NULL OR {2} IS NULL THEN NULL WHEN {2} = 0 THEN "
                        + Failures.template(
                                ErrorCode.INVALID_INDEX_OF_ZERO,
                                "The parts of split_part count from 1, or from -1 at the end.")
                        + " WHEN {1} <> '' THEN split_part({0}, {1}, {2}) WHEN {2} IN (1, -1) THEN {0} ELSE '' END");
    }

    /** Of two arguments, the characters come first. */
    private static Typed trim(Call call, String side) {
        return call.takesUpTo(1, STRING, STRING).size() == 1
                ? call.sql(STRING, call.name() + "({0}, ' ')")
                : call.shown("TRIM(" + side + " {0} FROM {1})").sql(STRING, call.name() + "({1}, {0})");
    }

    private static Typed padded(Call call) {
        call.defaults(
                2, call.type(0) == BINARY ? new Typed.Literal(BINARY, Bytes.wrap(new byte[1])) : Typed.Literal.of(" "));
        DataType type = call.type(0) == BINARY && call.type(2) == BINARY ? BINARY : STRING;
        boolean left = call.name().equals("lpad");
        return known(call.takes(type, INT, type), 2) instanceof String pad && !pad.isEmpty()
                ? call.sql(STRING, call.name() + "({*})")
                : call.java(
                        type,
                        in -> as(type, TextParts.padded(characters(in, 0), in.integer(1), characters(in, 2), left)));
    }

    private static Typed search(Call call, String function, BiPredicate<String, String> test) {
        return textOrBytes(call.count(2, 2), 0, 2) == STRING
                ? call.sql(BOOLEAN, function + "({*})")
                : call.java(BOOLEAN, in -> test.test(characters(in, 0), characters(in, 1)));
    }

    private static Typed locate(Call call) {
        return call.sql(
                INT,
                known(call, 2) instanceof Long start && start == 1
                        ? "CAST(instr({1}, {0}) AS {type})"
                        : "CASE WHEN {2} IS NULL THEN 0 WHEN {0} IS NULL OR {1} IS NULL THEN NULL WHEN {2} < 1 THEN 0 WHEN {0} = '' THEN 1"
                                + " ELSE CAST(coalesce(nullif(instr(substring({1}, {2}), {0}), 0) + {2} - 1, 0) AS {type}) END");
    }

    private static Typed mask(Call call) {
        call.defaults(
                        1,
                        Typed.Literal.of("X"),
                        Typed.Literal.of("x"),
                        Typed.Literal.of("n"),
                        Typed.Literal.nullOf(STRING))
                .expectFrom(0, STRING);
        List<@Nullable String> masks = new ArrayList<>();
        for (int i = 1; i < call.size(); i++) {
            String mask = (String) call.constant(i);
            if (mask != null && TextParts.length(mask) != 1) {
                throw call.mismatch("its argument " + (i + 1) + " must be one character");
            } else if (mask != null && mask.length() != 1) {
                throw call.unsupported("mask with a character beyond U+FFFF");
            }
            masks.add(mask);
        }
        return call.javaTakingNulls(STRING, in -> in.get(0) instanceof String text ? Words.masked(text, masks) : null);
    }
}
