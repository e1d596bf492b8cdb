package dev.serac.sql.internal.ddl;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Finds the words that make a value differ from one statement to the next. */
final class VaryingValues {
    private static final Set<String> RANDOM_CALLS =
            Set.of("RAND", "RANDOM", "RANDN", "RANDSTR", "UNIFORM", "UUID", "SHUFFLE", "TABLESAMPLE");
    private static final Set<String> CLOCKS = Set.of(
            "NOW",
            "CURDATE",
            "CURRENT_DATE",
            "CURRENT_TIME",
            "CURRENT_TIMESTAMP",
            "LOCALTIMESTAMP",
            "CURRENT_USER",
            "SESSION_USER",
            "USER");

    private VaryingValues() {}

    /** UUID is a type too, and a function only before parentheses. */
    static boolean isRandom(Cursor text) {
        return any(text, (word, next) -> word.isAny(RANDOM_CALLS) && next.isParentheses());
    }

    static boolean usesClockUserOrQuery(Cursor text) {
        return any(
                text,
                (word, next) -> word.isAny(CLOCKS)
                        || word.is("SELECT")
                        || (word.is("UNIX_TIMESTAMP") && next.children().isEmpty()));
    }

    private static boolean any(Cursor text, BiPredicate<Token, Token> wordAndNext) {
        Cursor all = text.over(Token.flatten(text.remaining()).toList());
        return IntStream.range(0, all.remaining().size()).anyMatch(i -> wordAndNext.test(all.peek(i), all.peek(i + 1)));
    }
}
