package dev.serac.interop.expressions;

import static java.util.stream.Collectors.joining;

import dev.serac.Session;
import dev.serac.data.Row;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.SeracException;
import dev.serac.interop.peer.SparkPeer.Evaluation;
import dev.serac.interop.peer.SparkPeer.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Asks Serac about expressions that Spark has evaluated on the rows of a table, and says whether the two agree. */
record Verdicts(Session serac, String table) {
    enum Kind {
        /** The same type, and the same value for each row. */
        SAME,
        /** The same, and both fail on some rows. */
        SAME_WITH_FAILURES,
        /** The same, but that Serac fails on a row where {@link Outcome#VALUE_OR_FAILURE} allows that. */
        FAILS_WHERE_ALLOWED,
        /** Serac says that it does not support something. */
        REFUSED,
        /** The expression is not valid in Spark, or no row has an outcome that Spark promises. */
        NOT_COMPARED,
        DIFFERENT
    }

    record Verdict(Kind kind, String reason) {}

    List<Verdict> of(List<Evaluation> expected) {
        List<Evaluation> comparable =
                expected.stream().filter(Verdicts::isComparable).toList();
        var ofValues = (comparable.isEmpty() ? List.<Verdict>of() : ofValues(comparable, Outcome.VALUE)).iterator();
        List<Verdict> verdicts = new ArrayList<>();
        for (Evaluation spark : expected) {
            Verdict verdict = isComparable(spark) ? ofValues.next() : new Verdict(Kind.NOT_COMPARED, spark.problem());
            if (verdict.kind == Kind.SAME && spark.outcomes().contains(Outcome.FAILURE)) {
                verdict = ofFailure(spark);
            }
            if (verdict.kind.compareTo(Kind.SAME_WITH_FAILURES) <= 0
                    && spark.outcomes().contains(Outcome.VALUE_OR_FAILURE)) {
                Verdict doubtful =
                        ofValues(List.of(spark), Outcome.VALUE_OR_FAILURE).get(0);
                verdict = doubtful.kind == Kind.SAME ? verdict : doubtful;
            }
            verdicts.add(verdict);
        }
        return verdicts;
    }

    private static boolean isComparable(Evaluation spark) {
        return spark.outcomes().stream().anyMatch(outcome -> outcome != Outcome.UNDECIDED);
    }

    /** One query takes them all, on the rows with this outcome. If it fails, each half gets its own. */
    private List<Verdict> ofValues(List<Evaluation> batch, Outcome outcome) {
        List<Row> rows;
        try {
            rows = serac.sql(batch.stream()
                            .map(spark -> ", typeof(" + spark.sql() + ") AS t, "
                                    + onRows(spark, rowsWith(spark, outcome)) + " AS v")
                            .collect(joining("", "SELECT id", " FROM " + table)))
                    .toList();
        } catch (RuntimeException failure) {
            return batch.size() <= 1
                    ? List.of(
                            outcome == Outcome.VALUE_OR_FAILURE && isOfValue(failure)
                                    ? new Verdict(Kind.FAILS_WHERE_ALLOWED, "")
                                    : unexpected(failure, batch.get(0)))
                    : Stream.of(batch.subList(0, batch.size() / 2), batch.subList(batch.size() / 2, batch.size()))
                            .flatMap(half -> ofValues(half, outcome).stream())
                            .toList();
        }
        if (rows.size() != RandomExpressions.ROWS) {
            throw new AssertionError("The query gave " + rows.size() + " rows");
        }
        return IntStream.range(0, batch.size())
                .mapToObj(i -> compared(batch.get(i), outcome, rows, 1 + 2 * i))
                .toList();
    }

    private static Verdict compared(Evaluation spark, Outcome outcome, List<Row> rows, int column) {
        for (Row row : rows) {
            int id = (Integer) row.get(0);
            Row expected = Row.of(
                    spark.type(),
                    spark.outcomes().get(id) == outcome ? spark.values().get(id) : null);
            Row actual = Row.of(row.get(column), row.get(column + 1));
            if (!actual.equals(expected)) {
                return new Verdict(
                        Kind.DIFFERENT, "in row " + id + " Spark gives " + expected + ", and Serac " + actual);
            }
        }
        return new Verdict(Kind.SAME, "");
    }

    /** A failure ends its query, so one of the rows that fail stands for them all. */
    private Verdict ofFailure(Evaluation spark) {
        List<Integer> failing = rowsWith(spark, Outcome.FAILURE);
        int id = failing.get(Math.floorMod(spark.sql().hashCode(), failing.size()));
        try {
            List<Row> rows = serac.sql("SELECT " + onRows(spark, List.of(id)) + " AS v FROM " + table)
                    .toList();
            return new Verdict(
                    Kind.DIFFERENT,
                    "in row " + id + " Spark fails with " + spark.values().get(id) + ", and Serac gives "
                            + rows.get(id));
        } catch (RuntimeException failure) {
            return isOfValue(failure) ? new Verdict(Kind.SAME_WITH_FAILURES, "") : unexpected(failure, spark);
        }
    }

    /** Spark has taken the types, so a complaint about those is not its failure. */
    private static boolean isOfValue(RuntimeException failure) {
        return failure instanceof InvalidInputException invalid
                && invalid.code() != ErrorCode.UNSUPPORTED_FEATURE
                && invalid.code() != ErrorCode.DATATYPE_MISMATCH;
    }

    private static Verdict unexpected(RuntimeException failure, Evaluation spark) {
        return failure instanceof SeracException refusal && refusal.code() == ErrorCode.UNSUPPORTED_FEATURE
                ? new Verdict(
                        Kind.REFUSED, failure.getMessage().lines().findFirst().orElseThrow())
                : new Verdict(
                        Kind.DIFFERENT,
                        "Serac fails with "
                                + failure.toString().lines().findFirst().orElseThrow() + ", and Spark gives "
                                + Row.of(spark.values().toArray()));
    }

    private static List<Integer> rowsWith(Evaluation spark, Outcome outcome) {
        return IntStream.range(0, RandomExpressions.ROWS)
                .filter(id -> spark.outcomes().get(id) == outcome)
                .boxed()
                .toList();
    }

    private static String onRows(Evaluation spark, List<Integer> ids) {
        return ids.isEmpty()
                ? "NULL"
                : ids.size() == RandomExpressions.ROWS
                        ? spark.sql()
                        : ids.stream()
                                .map(String::valueOf)
                                .collect(joining(", ", "CASE WHEN id IN (", ") THEN " + spark.sql() + " END"));
    }
}
