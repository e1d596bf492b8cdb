package dev.serac.engine.internal.write;

import dev.serac.engine.internal.Workspace;
import java.util.function.UnaryOperator;

/** Draws from the rows that are to be cut into ranges. */
interface Sampler {
    /**
     * Gives the name of a table with about so many rows.
     *
     * @param projection makes the table's query from one with the rows' columns
     */
    String sample(UnaryOperator<String> projection, long wanted);

    /** @param rows about how many the query has */
    static Sampler of(Workspace workspace, String query, long rows) {
        return (projection, wanted) -> workspace.materialise(RankSql.sample(projection.apply(query), rows, wanted));
    }

    /** A sample that was drawn already, and so gives the same ranges on every machine. */
    static Sampler drawn(Workspace workspace, String sample) {
        return (projection, wanted) -> workspace.materialise(projection.apply(sample));
    }
}
