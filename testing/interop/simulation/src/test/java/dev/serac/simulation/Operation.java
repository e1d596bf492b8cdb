package dev.serac.simulation;

import dev.serac.Session;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Something that an actor asks of the table, with what it means for the rows.
 *
 * @param effect changes a branch's rows, which are values by key, given those of every branch
 * @param keepsRowIds whether a key that stays must keep its row id
 * @param saw what a transaction read before it moved a branch or tag: the rows of its {@link #SOURCE}, and those that it {@link
 *     #REPLACED}
 */
record Operation(
        String text,
        Kind kind,
        String branch,
        Effect effect,
        boolean keepsRowIds,
        Consumer<Session> work,
        Map<String, Map<Long, Long>> saw) {
    static final String SOURCE = "source";
    static final String REPLACED = "replaced";

    interface Effect {
        void apply(NavigableMap<Long, Long> rows, Function<String, NavigableMap<Long, Long>> branches);
    }

    Operation(
            String text,
            Kind kind,
            String branch,
            Consumer<NavigableMap<Long, Long>> effect,
            boolean keepsRowIds,
            Consumer<Session> work) {
        this(text, kind, branch, (rows, branches) -> effect.accept(rows), keepsRowIds, work, Map.of());
    }

    enum Kind {
        /** At most one commit, which has the effect. */
        ROWS,
        /** Any number of commits, which change no row. */
        UPKEEP,
        /** At most one commit, which moves, makes or drops the branch or tag. */
        REF
    }

    /** One try of it. */
    static final class Run {
        final Operation operation;
        int commits;
        boolean refused;
        /** Whether it would have changed nothing at some moment while it ran. */
        boolean couldBeIdle;

        Run(Operation operation) {
            this.operation = operation;
        }
    }

    static Operation rows(String sql, String branch, boolean keepsRowIds, Consumer<NavigableMap<Long, Long>> effect) {
        return new Operation(sql, Kind.ROWS, branch, effect, keepsRowIds, session -> session.execute(sql));
    }

    /** A write that follows from what it reads. */
    static Operation deciding(String text, String branch, boolean keepsRowIds, Effect effect, Consumer<Session> work) {
        return new Operation(text, Kind.ROWS, branch, effect, keepsRowIds, work, Map.of());
    }

    static Operation upkeep(String sql) {
        return new Operation(sql, Kind.UPKEEP, "", rows -> {}, true, session -> session.execute(sql));
    }

    static Operation ref(String sql, String name) {
        return new Operation(sql, Kind.REF, name, rows -> {}, false, session -> session.execute(sql));
    }

    NavigableMap<Long, Long> after(Function<String, NavigableMap<Long, Long>> before) {
        NavigableMap<Long, Long> rows = new TreeMap<>(before.apply(branch));
        effect.apply(rows, before);
        return rows;
    }
}
