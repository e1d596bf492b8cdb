package dev.serac.dialect.internal.parse;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What follows GROUP BY. ROLLUP, CUBE and GROUPING SETS all become lists of sets. */
final class GroupByParser {
    private static final int MOST_SETS = 4096;

    private final List<Expression> keys = new ArrayList<>();

    private GroupByParser() {}

    static Query.GroupBy parse(Cursor in) {
        GroupByParser parser = new GroupByParser();
        List<List<Integer>> sets = List.of(List.of());
        List<Integer> leading = new ArrayList<>();
        boolean plain = true;
        do {
            plain &= !startsSets(in);
            if (plain) {
                leading.add(parser.key(in));
            } else {
                sets = product(in, sets, startsSets(in) ? parser.sets(in) : List.of(List.of(parser.key(in))));
            }
        } while (in.accept(","));
        sets = product(in, List.of(leading), sets);
        List<List<Integer>> each = leading.stream().map(List::of).toList();
        if (plain && in.accept("WITH", "ROLLUP")) {
            sets = rollup(each);
        } else if (plain && in.accept("WITH", "CUBE")) {
            sets = cube(in, each);
        } else if (plain) {
            sets = in.at("GROUPING", "SETS") ? parser.sets(in) : List.of();
        }
        return new Query.GroupBy(parser.keys, sets);
    }

    private static boolean startsSets(Cursor in) {
        return in.at("GROUPING", "SETS")
                || ((in.at("ROLLUP") || in.at("CUBE")) && in.peek(1).isParentheses());
    }

    private List<List<Integer>> sets(Cursor in) {
        if (in.accept("GROUPING", "SETS")) {
            return in.listInParentheses(item -> startsSets(item) ? sets(item) : List.of(set(item))).stream()
                    .flatMap(List::stream)
                    .toList();
        }
        boolean rollup = in.next().is("ROLLUP");
        List<List<Integer>> parts = in.listInParentheses(this::set);
        return rollup ? rollup(parts) : cube(in, parts);
    }

    private List<Integer> set(Cursor in) {
        boolean bracketed =
                in.peek().isParentheses() && (in.peek(1).is(",") || in.peek(1).kind() == Token.Kind.END);
        return bracketed
                ? in.parenthesised(inner -> inner.atEnd() ? List.of() : inner.separated(this::key))
                : List.of(key(in));
    }

    private int key(Cursor in) {
        keys.add(ExpressionParser.parse(in));
        return keys.size() - 1;
    }

    private static List<List<Integer>> rollup(List<List<Integer>> parts) {
        return IntStream.rangeClosed(0, parts.size())
                .mapToObj(dropped -> parts.subList(0, parts.size() - dropped).stream()
                        .flatMap(List::stream)
                        .toList())
                .toList();
    }

    private static List<List<Integer>> cube(Cursor in, List<List<Integer>> parts) {
        List<List<Integer>> sets = List.of(List.of());
        for (List<Integer> part : parts) {
            sets = product(in, sets, List.of(part, List.of()));
        }
        return sets;
    }

    private static List<List<Integer>> product(Cursor in, List<List<Integer>> first, List<List<Integer>> second) {
        if ((long) first.size() * second.size() > MOST_SETS) {
            throw in.error("A GROUP BY has at most " + MOST_SETS + " grouping sets");
        }
        return first.stream()
                .flatMap(a -> second.stream()
                        .map(b -> Stream.concat(a.stream(), b.stream()).toList()))
                .toList();
    }
}
