package dev.serac.dialect.internal.parse;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names in queries. Those that an {@code IDENTIFIER} computes are left to the analyser, since a view must compute them each time. */
public final class Identifiers {
    private Identifiers() {}

    /** The name that the text of an IDENTIFIER holds. */
    public static List<String> parts(String text) {
        return Cursor.partsIn(text);
    }

    static String name(Cursor in) {
        return in.atIdentifier() && !in.atLiteralIdentifier() ? in.next().text() : in.name();
    }

    static List<String> dottedName(Cursor in) {
        return in.atIdentifier() && !in.atLiteralIdentifier()
                ? List.of(in.next().text())
                : in.dottedName();
    }

    /** Reads an IDENTIFIER whose text only the analyser can work out, if one stands at the cursor. */
    static @Nullable Expression computed(Cursor in) {
        return in.atIdentifier() && !in.atLiteralIdentifier() && in.accept("IDENTIFIER")
                ? in.parenthesised(ExpressionParser::parse)
                : null;
    }
}
