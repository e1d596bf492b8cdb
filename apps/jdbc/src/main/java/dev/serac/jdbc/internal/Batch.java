package dev.serac.jdbc.internal;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Placeholders;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SessionTransaction;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.StatementKind;
import dev.serac.sql.internal.dml.InsertBatch;
import dev.serac.tasks.internal.Progress;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The statements of a batch, in steps. Inserts of rows into one table are one step, which writes them together. */
final class Batch {
    /** @param counts what each of its statements changed, given what they changed together */
    private record Step(BiFunction<SqlSession, Progress, Outcome> work, LongFunction<long[]> counts) {}

    /** The steps of each group of statements, which depend on the session as it is by then. */
    private final List<Function<SqlSession, List<Step>>> groups = new ArrayList<>();

    private final List<Long> done = new ArrayList<>();
    private boolean onlyRows = true;

    private Batch() {}

    static Batch ofParameters(Cursor statement, List<List<Parameter>> sets) throws SQLException {
        Batch batch = new Batch();
        int rows = InsertBatch.listedRows(statement).size();
        if (rows > 0 && sets.size() > 1 && !sets.get(0).isEmpty()) {
            batch.addTogether(
                    List.of(statement),
                    () -> sets.stream().map(set -> Placeholders.bind(statement, set)),
                    new Step(
                            (session, progress) -> {
                                Cursor resolved = session.resolved(statement, progress);
                                return session.run(
                                        resolved.script(), InsertBatch.ofParameters(resolved, sets), progress);
                            },
                            total -> LongStream.generate(() -> rows)
                                    .limit(sets.size())
                                    .toArray()));
        } else {
            for (List<Parameter> set : sets) {
                batch.add(Placeholders.bind(statement, set));
            }
        }
        return batch;
    }

    static Batch ofStatements(List<Cursor> statements) throws SQLException {
        Batch batch = new Batch();
        long[] rows = statements.stream()
                .mapToLong(each -> InsertBatch.listedRows(each).size())
                .toArray();
        int end;
        for (int start = 0; start < statements.size(); start = end) {
            String head = headOf(statements.get(start), rows[start]);
            end = start + 1;
            while (end < statements.size() && !head.isEmpty() && head.equals(headOf(statements.get(end), rows[end]))) {
                end++;
            }
            if (end == start + 1) {
                batch.add(statements.get(start));
            } else {
                List<Cursor> alike = statements.subList(start, end);
                long[] counts = Arrays.copyOfRange(rows, start, end);
                batch.addTogether(
                        alike,
                        alike::stream,
                        new Step(
                                (session, progress) -> session.run(
                                        alike.get(0).script(),
                                        InsertBatch.ofStatements(alike.stream()
                                                .map(each -> session.resolved(each, progress))
                                                .toList()),
                                        progress),
                                total -> counts));
            }
        }
        return batch;
    }

    /** With auto-commit, a batch that only changes rows is still one transaction. */
    long[] run(SqlSession session, Progress progress) {
        SessionTransaction transaction = session.transaction();
        boolean own = onlyRows
                && !transaction.isOpen()
                && groups.stream()
                                .mapToInt(group -> group.apply(session).size())
                                .sum()
                        > 1;
        if (own) {
            transaction.begin();
        }
        try {
            for (Function<SqlSession, List<Step>> group : groups) {
                for (Step step : group.apply(session)) {
                    progress.checkNotCancelled();
                    try (Outcome outcome = step.work().apply(session, progress)) {
                        outcome.rows().forEach(row -> {});
                        LongStream.of(step.counts().apply(outcome.changedRows()))
                                .forEach(done::add);
                    }
                }
            }
            if (own) {
                transaction.commit();
            }
            return counts();
        } catch (RuntimeException e) {
            if (own) {
                done.clear();
                if (transaction.isOpen()) {
                    transaction.rollback();
                }
            }
            throw e;
        }
    }

    /** Of the statements that stand. */
    long[] counts() {
        return done.stream().mapToLong(Long::longValue).toArray();
    }

    private void add(Cursor statement) throws SQLException {
        StatementKind kind = StatementKind.of(statement);
        if (kind == StatementKind.QUERY || kind == StatementKind.TRANSACTION) {
            throw new BatchUpdateException(
                    "A batch cannot hold a query, BEGIN, COMMIT or ROLLBACK.", "07003", new int[0]);
        }
        onlyRows &= kind == StatementKind.ROW_CHANGE;
        groups.add(session -> List.of(alone(statement)));
    }

    /** A temporary function may read the table, and must then see the rows of the statements before it. */
    private void addTogether(List<Cursor> written, Supplier<Stream<Cursor>> statements, Step together) {
        groups.add(session -> written.stream().anyMatch(session::isFunctionCalledIn)
                ? statements.get().map(Batch::alone).toList()
                : List.of(together));
    }

    private static Step alone(Cursor statement) {
        return new Step((session, progress) -> session.execute(statement, progress), total -> new long[] {total});
    }

    /** An insert's text up to its rows; empty for any other statement. */
    private static String headOf(Cursor statement, long rows) {
        List<Token> all = statement.remaining();
        return rows == 0 ? "" : statement.script().textOf(all.subList(0, all.size() - (2 * (int) rows - 1)));
    }
}
