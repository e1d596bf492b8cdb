package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** UNION, INTERSECT and EXCEPT. */
final class SetOperations {
    private final Analyser analyser;

    SetOperations(Analyser analyser) {
        this.analyser = analyser;
    }

    /** A chain of one kind of UNION becomes a balanced tree, since scripts unite hundreds of queries. */
    Relation analyse(Query.SetOperation set, Scope scope) {
        Deque<Query.SetOperation> chain = new ArrayDeque<>(List.of(set));
        while (set.operator() == Query.SetOperator.UNION
                && chain.getFirst().left() instanceof Query.SetOperation before
                && before.operator() == set.operator()
                && before.all() == set.all()) {
            chain.addFirst(before);
        }
        List<Relation> sides =
                new ArrayList<>(List.of(analyser.query(chain.getFirst().left(), scope)));
        for (Query.SetOperation link : chain) {
            Relation right = analyser.query(link.right(), scope);
            List<DataType> types = commonTypes(link, sides.get(0), right);
            if (sides.size() == 1 || !types.equals(typesOf(sides.get(0)))) {
                sides.replaceAll(side -> analyser.converted(side, types));
            }
            sides.add(analyser.converted(right, types));
        }
        return sides.get(0).with(combined(set, sides));
    }

    static List<DataType> typesOf(Relation rows) {
        return rows.shown().stream().map(Attribute::type).toList();
    }

    /** Structs that differ only in their names go by position. */
    static Optional<DataType> commonType(DataType first, DataType second) {
        return CommonTypes.of(first, second)
                .or(() -> first.isShapedLike(second) && first.parts().equals(second.parts())
                        ? Optional.of(first)
                        : Optional.empty());
    }

    static List<DataType> commonTypes(Query.SetOperation set, Relation left, Relation right) {
        List<Attribute> first = left.shown();
        List<Attribute> second = right.shown();
        if (first.size() != second.size()) {
            throw set.at()
                    .error(
                            ErrorCode.NUM_COLUMNS_MISMATCH,
                            "The sides of " + set.operator() + " have " + first.size() + " and " + second.size()
                                    + " columns.");
        }
        List<DataType> types = new ArrayList<>();
        for (int i = 0; i < first.size(); i++) {
            Attribute a = first.get(i);
            Attribute b = second.get(i);
            types.add(commonType(a.type(), b.type())
                    .orElseThrow(() -> set.at()
                            .error(
                                    ErrorCode.INCOMPATIBLE_COLUMN_TYPE,
                                    "The column '" + a.name() + "' is " + a.type() + " on one side of " + set.operator()
                                            + ", and " + b.type() + " on the other.")));
        }
        if (!set.all() || set.operator() != Query.SetOperator.UNION) {
            types.forEach(type ->
                    Analyser.requireComparable(type, set.at(), set.operator().name()));
        }
        return types;
    }

    private static Plan combined(Query.SetOperation set, List<Relation> sides) {
        int half = sides.size() / 2;
        return new Plan.SetOperation(
                set.operator(),
                set.all(),
                side(set, sides.subList(0, half)),
                side(set, sides.subList(half, sides.size())));
    }

    private static Plan.Project side(Query.SetOperation set, List<Relation> sides) {
        Plan.Project first = (Plan.Project) sides.get(0).plan();
        return sides.size() == 1
                ? first
                : new Plan.Project(
                        combined(set, sides),
                        first.columns().stream()
                                .map(column -> new Plan.Assignment(column.column(), column.column()))
                                .toList());
    }
}
