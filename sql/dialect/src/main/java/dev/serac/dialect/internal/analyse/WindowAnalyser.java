package dev.serac.dialect.internal.analyse;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.tree.Ordering;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.WindowSpec;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Windows, and the orders within them and within groups. */
final class WindowAnalyser {
    /** These have a frame of their own, which shows in the column's name. */
    private static final Set<String> RANKING = Set.of("row_number", "rank", "dense_rank", "percent_rank", "ntile");

    record Analysed(Typed.Window window, String text) {}

    record Order(List<Typed.SortKey> keys, String text) {}

    private final Analyser analyser;
    private final Position at;
    private final Scope scope;

    WindowAnalyser(Analyser analyser, Position at, Scope scope) {
        this.analyser = analyser;
        this.at = at;
        this.scope = scope;
    }

    /** Spark shows the order of a percentile briefly, and that of mode reversed. */
    Order withinGroup(List<Ordering> orderings, String function) {
        Order order = order(orderings);
        if (orderings.size() != 1 || !(function.equals("mode") || function.startsWith("percentile"))) {
            return order;
        }
        return new Order(
                order.keys(),
                order.text()
                        .replaceFirst(
                                " (ASC|DESC) NULLS (FIRST|LAST)$",
                                orderings.get(0).descending() == function.equals("mode") ? "" : " DESC"));
    }

    private Order order(List<Ordering> orderings) {
        List<Typed.SortKey> keys = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        for (Ordering ordering : orderings) {
            Argument key = analyser.expressions.analyse(ordering.key(), scope);
            ExpressionAnalyser.requireOrderable(key.type(), ordering.key().at(), "ORDER BY");
            keys.add(new Typed.SortKey(key.value(), ordering.descending(), ordering.nullsFirst()));
            texts.add(key.text()
                    + (ordering.descending() ? " DESC" : " ASC")
                    + (ordering.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
        }
        return new Order(keys, String.join(", ", texts));
    }

    Analysed window(WindowSpec given, String function, List<Argument> arguments) {
        WindowSpec spec = given;
        for (int hops = 0; spec.name() != null; hops++) {
            String name = spec.name();
            spec = scope.windows().get(name);
            if (spec == null || hops > scope.windows().size()) {
                throw at.error(ErrorCode.MISSING_WINDOW_SPECIFICATION, "No WINDOW clause defines '" + name + "'.");
            }
        }
        List<Argument> partition = spec.partitionBy().stream()
                .map(key -> analyser.expressions.analyse(key, scope))
                .toList();
        partition.forEach(key -> Analyser.requireComparable(key.type(), at, "PARTITION BY"));
        Order order = order(spec.orderBy());
        WindowSpec.Bound unboundedStart = new WindowSpec.Bound(WindowSpec.Side.PRECEDING, null);
        WindowSpec.Frame frame = spec.frame() != null
                ? spec.frame()
                : order.keys().isEmpty()
                        ? new WindowSpec.Frame(
                                true, unboundedStart, new WindowSpec.Bound(WindowSpec.Side.FOLLOWING, null))
                        : new WindowSpec.Frame(
                                RANKING.contains(function),
                                unboundedStart,
                                new WindowSpec.Bound(WindowSpec.Side.CURRENT, null));
        Argument bounds = new Frames(analyser, at, frame, order.keys()).analyse();
        return new Analysed(
                new Typed.Window(partition.stream().map(Argument::value).toList(), order.keys(), bounds.value()),
                "("
                        + (partition.isEmpty()
                                ? ""
                                : partition.stream().map(Argument::text).collect(joining(", ", "PARTITION BY ", " ")))
                        + (order.keys().isEmpty() ? "" : "ORDER BY " + order.text() + " ")
                        + (function.equals("lag") || function.equals("lead")
                                ? oneRow(function, arguments)
                                : bounds.text())
                        + ")");
    }

    /** The frame that Spark shows for lag and lead. */
    private String oneRow(String function, List<Argument> arguments) {
        Typed given =
                arguments.size() < 2 ? Typed.Literal.of(1) : arguments.get(1).value();
        Typed offset =
                given.isConstant() && !(given instanceof Typed.Literal) ? analyser.context.evaluate(given) : given;
        long rows = offset instanceof Typed.Literal literal && literal.value() instanceof Long number ? number : 0;
        String bound = (function.equals("lag") ? -rows : rows) + " FOLLOWING";
        return "ROWS BETWEEN " + bound + " AND " + bound;
    }
}
