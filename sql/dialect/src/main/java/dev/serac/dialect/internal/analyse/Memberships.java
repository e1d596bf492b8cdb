package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;

import dev.serac.dialect.internal.print.Connectives;
import dev.serac.dialect.internal.typed.Typed;
import java.util.List;

/**
 * In Spark, both IN and NOT IN of a subquery are false where the standard has NULL. So NOT is moved down through AND and OR to the subquery.
 */
final class Memberships {
    private static final String FALSE_IF_UNKNOWN = "coalesce({0}, false) /* IN */";
    private static final String NOT = "NOT {0}";

    private Memberships() {}

    static Typed falseIfUnknown(Typed test) {
        return Typed.sql(BOOLEAN, FALSE_IF_UNKNOWN, test);
    }

    /** The result of a call, with its negation moved down if it is NOT or a comparison with false. One with true falls away. */
    static Typed withNegationMoved(Typed call) {
        List<Typed> sides = call.children();
        int falsehood = is(call, "{0} = {1}") ? sides.indexOf(Typed.Literal.of(false)) : -1;
        int truth = is(call, "{0} = {1}") ? sides.indexOf(Typed.Literal.of(true)) : -1;
        if (truth >= 0 && leadsToOne(sides.get(1 - truth))) {
            return sides.get(1 - truth);
        }
        Typed operand = is(call, NOT) ? sides.get(0) : falsehood >= 0 ? sides.get(1 - falsehood) : null;
        return operand != null && leadsToOne(operand) ? negated(operand) : call;
    }

    /** A filter drops unknown rows anyway, and DuckDB makes a semi join only of a bare IN. */
    static Typed asFilter(Typed condition) {
        return is(condition, FALSE_IF_UNKNOWN)
                ? condition.children().get(0)
                : isConnective(condition)
                        ? condition.withChildren(condition.children().stream()
                                .map(Memberships::asFilter)
                                .toList())
                        : condition;
    }

    private static boolean leadsToOne(Typed test) {
        return is(test, FALSE_IF_UNKNOWN)
                || (isConnective(test) && test.children().stream().anyMatch(Memberships::leadsToOne));
    }

    private static Typed negated(Typed test) {
        if (is(test, FALSE_IF_UNKNOWN)) {
            return falseIfUnknown(negated(test.children().get(0)));
        } else if (isConnective(test)) {
            String sql = ((Typed.Template) test).sql();
            return Typed.sql(
                    BOOLEAN,
                    sql.contains("AND") ? sql.replace("AND", "OR") : sql.replace("OR", "AND"),
                    test.children().stream().map(Memberships::negated).toList());
        }
        return is(test, NOT) ? test.children().get(0) : Typed.sql(BOOLEAN, NOT, test);
    }

    private static boolean isConnective(Typed test) {
        return Connectives.wordOf(test).isPresent();
    }

    private static boolean is(Typed value, String sql) {
        return value instanceof Typed.Template template && template.sql().equals(sql);
    }
}
