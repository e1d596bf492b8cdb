package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.function.StringFunctions.known;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;

import dev.serac.dialect.internal.function.text.LikePattern;
import dev.serac.dialect.internal.function.text.Re2Pattern;
import dev.serac.dialect.internal.function.text.Regexes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** LIKE, and the functions that take Java's regular expressions. */
final class PatternFunctions {
    static final String NAMES =
            "like ilike likeany likeall notlikeany notlikeall rlike regexp regexp_like regexp_extract"
                    + " regexp_extract_all regexp_substr regexp_count regexp_instr regexp_replace split str_to_map";

    private static final DataType TEXTS = new DataType.ArrayOf(STRING);
    private static final Typed.Literal ZERO = Typed.Literal.of(0);
    private static final Typed.Literal ONE = Typed.Literal.of(1);

    private PatternFunctions() {}

    static Typed resolve(Call call) {
        Regexes regexes = call.newRegexes();
        return switch (call.name()) {
            case "like", "ilike" -> like(call.takesUpTo(2, STRING, STRING, STRING));
            case "likeany", "likeall", "notlikeany", "notlikeall" ->
                likeSeveral(call.atLeast(2).expectFrom(0, STRING));
            case "rlike", "regexp", "regexp_like" ->
                either(
                        call.takes(STRING, STRING).shownAs(call.name().toUpperCase(Locale.ROOT)),
                        BOOLEAN,
                        inRe2(call, pattern -> true),
                        "regexp_matches({0}, {1})",
                        in -> regexes.matcher(in.text(0), in.text(1)).find());
            case "regexp_extract" ->
                either(
                        call.defaults(2, ONE).takes(STRING, STRING, INT),
                        STRING,
                        inRe2(call, pattern -> hasGroup(call, pattern)),
                        "regexp_extract({0}, {1}, {2})",
                        in -> String.join("", regexes.extracted(in.text(0), in.text(1), in.integer(2), 1)));
            case "regexp_extract_all" ->
                either(
                        call.defaults(2, ONE).takes(STRING, STRING, INT),
                        TEXTS,
                        inRe2(call, pattern -> hasGroup(call, pattern) && matchesAnywhere(pattern)),
                        "list_transform(regexp_extract_all({0}, {1}, {2}), lambda {found}: coalesce({found}, ''))",
                        in -> regexes.extracted(in.text(0), in.text(1), in.integer(2), Long.MAX_VALUE));
            case "regexp_substr" -> call.other("nullif", wholeMatches(call, "regexp_extract"), Typed.Literal.of(""));
            case "regexp_count" -> Typed.sql(INT, "CAST(len({0}) AS {type})", wholeMatches(call, "regexp_extract_all"));
            // Spark takes a group, and gives the position of the whole match all the same.
            case "regexp_instr" ->
                call.defaults(2, ZERO)
                        .takes(STRING, STRING, INT)
                        .java(INT, in -> regexes.position(in.text(0), in.text(1)));
            case "regexp_replace" -> replace(call.defaults(3, ONE).takes(STRING, STRING, STRING, INT), regexes);
            case "split" -> split(call.defaults(2, Typed.Literal.of(-1)).takes(STRING, STRING, INT), regexes);
            case "str_to_map" -> toMap(call.defaults(1, Typed.Literal.of(","), Typed.Literal.of(":")), regexes);
            default -> throw call.notOfFamily();
        };
    }

    private static Typed like(Call call) {
        Object given = call.size() == 3 ? call.constant(2) : "\\";
        if (!(given instanceof String escape) || escape.length() != 1) {
            throw call.error(ErrorCode.PARSE_SYNTAX_ERROR, "The escape of LIKE must be one character.");
        }
        call.isConstant(1);
        if (call.name().equals("ilike")) {
            return call.shown("ilike({0}, {1})")
                    .other(
                            "like",
                            call.other("lower", call.get(0)),
                            call.other("lower", call.get(1)),
                            Typed.Literal.of(escape));
        }
        call.shownExactly(call.argument(0).text() + " LIKE " + call.argument(1).text()
                + (escape.equals("\\") ? "" : " ESCAPE '" + escape + "'"));
        BinaryOperator<Typed> inJava = (text, pattern) -> JavaCalls.of(
                List.of("like", escape),
                BOOLEAN,
                List.of(text, pattern),
                in -> new LikePattern(in.text(1), escape.charAt(0)).matches(in.text(0)));
        if (known(call, 1) instanceof String constant) {
            try {
                LikePattern pattern = new LikePattern(constant, escape.charAt(0));
                String template = pattern.needsEscape() ? "{0} LIKE {1} ESCAPE '\\'" : "{0} LIKE {1}";
                return Typed.sql(BOOLEAN, template, call.get(0), Typed.Literal.of(pattern.text()));
            } catch (InvalidInputException malformed) {
                // It is an error only if a row gets to it.
                return inJava.apply(call.get(0), call.get(1));
            }
        }
        return Lambdas.let(
                call.get(0),
                text -> Lambdas.let(
                        call.get(1),
                        pattern -> Typed.sql(
                                BOOLEAN,
                                "CASE WHEN contains({1}, {2}) THEN {3} ELSE {0} LIKE {1} END",
                                text,
                                pattern,
                                Typed.Literal.of(escape),
                                inJava.apply(text, pattern))));
    }

    /** LIKE ANY and LIKE ALL, under the names that Spark gives them when the patterns are constant. */
    private static Typed likeSeveral(Call call) {
        call.shown(call.name() + "({0})");
        UnaryOperator<Typed> tests = text -> call.other(
                call.name().endsWith("any") ? "or" : "and",
                call.values().stream()
                        .skip(1)
                        .map(pattern -> call.other("like", text, pattern))
                        .map(test -> call.name().startsWith("not") ? call.other("not", test) : test)
                        .toArray(Typed[]::new));
        return call.get(0).isRepeatable() ? tests.apply(call.get(0)) : Lambdas.let(call.get(0), tests);
    }

    private static Typed wholeMatches(Call call, String function) {
        return call.takes(STRING, STRING).other(function, call.get(0), call.get(1), ZERO);
    }

    private static Typed replace(Call call, Regexes regexes) {
        Long position = (Long) call.constant(3);
        if (position != null && position < 1) {
            throw call.mismatch("its position must be at least 1");
        }
        JavaCalls.Body body = in -> regexes.replaced(in.text(0), in.text(1), in.text(2), in.integer(3));
        Optional<Re2Pattern> pattern =
                inRe2(call, found -> !found.canBeEmpty() && call.get(3).equals(ONE));
        Optional<String> replacement = known(call, 2) instanceof String text
                ? pattern.flatMap(found -> found.replacement(text))
                : Optional.empty();
        return replacement.isEmpty()
                ? call.java(STRING, body)
                : guarded(
                        call,
                        STRING,
                        pattern.orElseThrow(),
                        Typed.Literal.of(replacement.get()),
                        "regexp_replace({0}, {1}, {2}, 'g')",
                        body);
    }

    private static Typed split(Call call, Regexes regexes) {
        boolean unlimited = known(call, 2) instanceof Long limit && limit <= 0;
        if (unlimited
                && known(call, 1) instanceof String regex
                && regex.matches("[^\\\\^$.|?*+()\\[{]+|\\\\\\p{Punct}")) {
            return Typed.sql(
                    TEXTS,
                    "string_split({*})",
                    call.get(0),
                    Typed.Literal.of(regex.substring(regex.startsWith("\\") ? 1 : 0)));
        }
        return either(
                call,
                TEXTS,
                inRe2(call, pattern -> unlimited && matchesAnywhere(pattern)),
                "string_split_regex({0}, {1})",
                in -> regexes.split(in.text(0), in.text(1), in.integer(2)));
    }

    private static Typed toMap(Call call, Regexes betweenEntries) {
        Regexes withinEntries = call.newRegexes();
        return call.expectFrom(0, STRING).java(new DataType.MapOf(STRING, STRING), in -> {
            Set<String> keys = new HashSet<>();
            List<List<String>> entries = new ArrayList<>();
            for (String entry : betweenEntries.split(in.text(0), in.text(1), -1)) {
                List<String> parts = withinEntries.split(entry, in.text(2), 2);
                if (!keys.add(parts.get(0))) {
                    throw new InvalidInputException(
                            ErrorCode.DUPLICATED_MAP_KEY, "The key '" + parts.get(0) + "' stands twice in a map.");
                }
                entries.add(Arrays.asList(parts.toArray(new String[2])));
            }
            return entries;
        });
    }

    private static boolean hasGroup(Call call, Re2Pattern pattern) {
        // DuckDB takes no group beyond 9.
        return known(call, 2) instanceof Long group && group <= 9 && pattern.hasGroup(group);
    }

    /** Whether a search may go on in the rest of the text as if that were all. */
    private static boolean matchesAnywhere(Re2Pattern pattern) {
        return !pattern.canBeEmpty() && !pattern.isAnchored();
    }

    /** Empty if the text is a literal, since Java then gives the answer at once. */
    private static Optional<Re2Pattern> inRe2(Call call, Predicate<Re2Pattern> suits) {
        return known(call, 1) instanceof String regex && !(call.get(0) instanceof Typed.Literal)
                ? Re2Pattern.of(regex).filter(suits)
                : Optional.empty();
    }

    private static Typed either(
            Call call, DataType type, Optional<Re2Pattern> pattern, String template, JavaCalls.Body body) {
        return pattern.map(found -> guarded(call, type, found, call.size() > 2 ? call.get(2) : ZERO, template, body))
                .orElseGet(() -> call.java(type, body));
    }

    /** @param template takes the text, the pattern and {@code third} */
    private static Typed guarded(
            Call call, DataType type, Re2Pattern pattern, Typed third, String template, JavaCalls.Body body) {
        Typed regex = Typed.Literal.of(pattern.text());
        if (!pattern.looksForEnd()) {
            return Typed.sql(type, template, call.get(0), regex, third);
        }
        return Lambdas.let(
                call.get(0),
                text -> Typed.sql(
                        type,
                        "CASE WHEN unicode(right({0}, 1)) IN (10, 13, 133, 8232, 8233) THEN {3} ELSE " + template
                                + " END",
                        text,
                        regex,
                        third,
                        JavaCalls.of(
                                call.name(),
                                type,
                                Stream.concat(
                                                Stream.of(text),
                                                call.values().stream().skip(1))
                                        .toList(),
                                body)));
    }
}
