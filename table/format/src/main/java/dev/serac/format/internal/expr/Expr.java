package dev.serac.format.internal.expr;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A filter bound to field ids, with SQL's three-valued logic. There is no NOT node: negation is pushed to the leaves.
 */
public sealed interface Expr permits Expr.Constant, Expr.Junction, Condition {
    Expr TRUE = Constant.ALWAYS;
    Expr FALSE = Constant.NEVER;
    /** A part of a filter that could not be translated. Any row might pass it, and none is known to. */
    Expr OPAQUE = Constant.UNTRANSLATED;

    /** The filter that is true where this one is false. */
    Expr negate();

    /** Whether some row may pass, given a test of whether some row may pass each condition. */
    boolean mightMatch(Predicate<Condition> possible);

    /** Whether every row passes, given the same test. */
    boolean mustMatch(Predicate<Condition> possible);

    Expr mapConditions(Function<Condition, Expr> mapping);

    Stream<Condition> conditions();

    static Expr and(Expr left, Expr right) {
        return and(List.of(left, right));
    }

    static Expr or(Expr left, Expr right) {
        return or(List.of(left, right));
    }

    static Expr and(List<? extends Expr> parts) {
        return Junction.of(true, parts);
    }

    static Expr or(List<? extends Expr> parts) {
        return Junction.of(false, parts);
    }

    /** A filter without conditions. */
    enum Constant implements Expr {
        ALWAYS,
        NEVER,
        UNTRANSLATED;

        @Override
        public Expr negate() {
            return this == ALWAYS ? NEVER : this == NEVER ? ALWAYS : UNTRANSLATED;
        }

        @Override
        public boolean mightMatch(Predicate<Condition> possible) {
            return this != NEVER;
        }

        @Override
        public boolean mustMatch(Predicate<Condition> possible) {
            return this == ALWAYS;
        }

        @Override
        public Expr mapConditions(Function<Condition, Expr> mapping) {
            return this;
        }

        @Override
        public Stream<Condition> conditions() {
            return Stream.empty();
        }

        @Override
        public String toString() {
            return this == ALWAYS ? "true" : this == NEVER ? "false" : "...";
        }
    }

    /** AND when {@code all}, and else OR. */
    record Junction(boolean all, List<Expr> parts) implements Expr {
        static Expr of(boolean all, List<? extends Expr> parts) {
            Expr neutral = all ? Constant.ALWAYS : Constant.NEVER;
            Set<Expr> kept = new LinkedHashSet<>();
            for (Expr part : parts) {
                if (part instanceof Junction junction && junction.all == all) {
                    kept.addAll(junction.parts);
                } else {
                    kept.add(part);
                }
            }
            kept.remove(neutral);
            if (kept.contains(neutral.negate())) {
                return neutral.negate();
            }
            return kept.isEmpty()
                    ? neutral
                    : kept.size() == 1 ? kept.iterator().next() : new Junction(all, List.copyOf(kept));
        }

        @Override
        public Expr negate() {
            return of(!all, parts.stream().map(Expr::negate).toList());
        }

        @Override
        public boolean mightMatch(Predicate<Condition> possible) {
            for (Expr part : parts) {
                if (part.mightMatch(possible) != all) {
                    return !all;
                }
            }
            return all;
        }

        @Override
        public boolean mustMatch(Predicate<Condition> possible) {
            return all
                    ? parts.stream().allMatch(part -> part.mustMatch(possible))
                    : parts.stream().anyMatch(part -> part.mustMatch(possible));
        }

        @Override
        public Expr mapConditions(Function<Condition, Expr> mapping) {
            return of(
                    all, parts.stream().map(part -> part.mapConditions(mapping)).toList());
        }

        @Override
        public Stream<Condition> conditions() {
            return parts.stream().flatMap(Expr::conditions);
        }

        @Override
        public String toString() {
            // Beside other conditions that must hold, an untranslated one rules no file out.
            return parts.stream()
                    .filter(part -> !all || part != Constant.UNTRANSLATED)
                    .map(part -> part instanceof Junction ? "(" + part + ")" : part.toString())
                    .collect(joining(all ? " AND " : " OR "));
        }
    }
}
