package dev.serac.dialect.internal.print;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Spark evaluates no further operand of AND or OR once the answer is known, so {@code n <> 0 AND 1 / n > 0} never fails. DuckDB does the same
 * in the condition of a filter or join, but not where it needs the value.
 */
public final class Connectives {
    /** Templates that fail for no value. */
    private static final Pattern HARMLESS =
            Pattern.compile("(?:\\{[\\d*]+}|[ <>=]|AND|OR|NOT|IS|NULL|IN|DISTINCT FROM)*+");

    private Connectives() {}

    /** The AND or OR between all of a template's arguments, if it is nothing else. */
    public static Optional<String> wordOf(Typed value) {
        return Stream.of("AND", "OR")
                .filter(word -> value instanceof Typed.Template template
                        && template.sql().startsWith("{0} " + word)
                        && template.sql()
                                .equals(IntStream.range(0, value.children().size())
                                        .mapToObj(i -> "{" + i + "}")
                                        .collect(joining(" " + word + " "))))
                .findFirst();
    }

    /** Whether an operand after the first may fail. */
    static boolean needsOrder(Typed.Template template) {
        if (wordOf(template).isEmpty()) {
            return false;
        }
        List<Typed> later = template.children().subList(1, template.children().size());
        return later.stream().anyMatch(operand -> operand.contains(Connectives::mayFail))
                && later.stream().noneMatch(operand -> operand.contains(Typed.Aggregate.class::isInstance));
    }

    /** The chain with its subqueries worked out first, if it has any. DuckDB does that in any case, and takes none in a lambda. */
    static Optional<Typed> afterSubqueries(Typed chain) {
        List<Typed> subqueries = new ArrayList<>();
        chain.replace(part -> part instanceof Typed.Subquery && subqueries.add(part) ? part : null);
        return subqueries.isEmpty()
                ? Optional.empty()
                : Optional.of(Lambdas.let(subqueries, variables -> {
                    Iterator<Typed> next = variables.iterator();
                    return chain.replace(part -> part instanceof Typed.Subquery ? next.next() : null);
                }));
    }

    /** Halving keeps a long chain shallow. */
    static String inOrder(String word, List<String> operands, Supplier<String> freshName) {
        if (operands.size() == 1) {
            return operands.get(0);
        }
        int half = operands.size() / 2;
        String first = freshName.get();
        return "invoke(lambda " + first + ": CASE WHEN " + (word.equals("AND") ? "NOT " : "") + first + " THEN " + first
                + " ELSE " + first + " " + word + " "
                + inOrder(word, operands.subList(half, operands.size()), freshName) + " END, "
                + inOrder(word, operands.subList(0, half), freshName) + ")";
    }

    public static boolean mayFail(Typed part) {
        return part instanceof Typed.JavaCall
                || (part instanceof Typed.Template template
                        && !HARMLESS.matcher(template.sql()).matches());
    }
}
