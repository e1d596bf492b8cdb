package dev.serac.dialect.internal.parse;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names in queries. Those that an {@code IDENTIFIER} computes are left to the analyser, since a view must compute them each time. */
final class Identifiers {
    private Identifiers() {}

    static String name(Cursor in) {
        return isComputed(in) ? in.next().text() : in.name();
    }

    static List<String> dottedName(Cursor in) {
        return isComputed(in) ? List.of(in.next().text()) : in.dottedName();
    }

    /** Reads an IDENTIFIER whose text only the analyser can work out, if one stands at the cursor. */
    static @Nullable Expression computed(Cursor in) {
        return isComputed(in) && in.accept("IDENTIFIER") ? in.parenthesised(ExpressionParser::parse) : null;
    }

    private static boolean isComputed(Cursor in) {
        return in.atIdentifier() && !in.atLiteralIdentifier();
    }
}
