package dev.serac.dialect.internal.parse;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import java.util.Set;

/** The words that cannot be names in some places. Spark reserves almost none. */
public final class Keywords {
    /** The types whose names start a literal. */
    static final Set<String> OF_LITERALS =
            words("DATE TIME TIMESTAMP TIMESTAMP_NTZ TIMESTAMP_LTZ TIMESTAMPTZ TIMESTAMP_NS TIMESTAMPTZ_NS UUID X");

    /** Taking one of these as a column would hide a missing expression. */
    static final Set<String> NO_OPERANDS = words("FROM WHERE SELECT THEN ELSE UNION HAVING");

    private static final Set<String> NO_ALIASES =
            words("FROM WHERE HAVING UNION INTERSECT EXCEPT MINUS JOIN INNER CROSS LEFT RIGHT FULL"
                    + " NATURAL SEMI ANTI ON USING LATERAL SELECT INSERT WHEN FOR IN AND OR TABLESAMPLE");

    /** These are aliases where nothing follows them. */
    private static final Set<String> START_CLAUSES =
            words("GROUP ORDER SORT CLUSTER DISTRIBUTE LIMIT OFFSET WINDOW PIVOT UNPIVOT SET");

    private Keywords() {}

    /** Whether an alias without AS stands at the cursor. */
    public static boolean isAlias(Cursor in) {
        Token token = in.peek();
        boolean last = in.peek(1).kind() == Token.Kind.END
                || in.peek(1).is(",")
                || in.peek(1).is("FROM");
        return token.isName() && !token.isAny(NO_ALIASES) && (last || !token.isAny(START_CLAUSES));
    }

    /** Whether the token is an alias whatever follows it. */
    public static boolean canBeAlias(Token token) {
        return token.isName() && !token.isAny(NO_ALIASES) && !token.isAny(START_CLAUSES);
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }
}
