package dev.serac.sql.internal.query;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.List;
import java.util.function.Supplier;

/** DuckDB's SQL with gaps for its tables. It is written several times: with stand-ins to learn what it reads, and then with the files. */
@FunctionalInterface
public interface QueryText {
    String write(Gaps gaps);

    /** What goes into the gaps. */
    @FunctionalInterface
    interface Gaps {
        /** A query for the columns of a use. */
        String rows(Use use);

        /** A part that may be answered from manifests. */
        default String totals(PossibleTotals part, Supplier<String> query) {
            return query.get();
        }

        /** A subquery whose value may be known. */
        default String scalar(Scalar part, Supplier<String> query) {
            return query.get();
        }

        /** False when the text is only planned. */
        default boolean runs() {
            return true;
        }
    }

    /** A subquery in a condition that gives one value. It is the same object each time. */
    record Scalar(QueryText alone, Type type) {}

    /** One mention of a relation. The same object stands for it each time that the text is written. */
    record Use(QuerySource.Relation relation, List<Field> columns) {}

    /**
     * A query or subquery that may have only counts, minimums and maximums. It too is the same object each time.
     *
     * @param names the SQL of the names of its columns
     */
    record PossibleTotals(QueryText alone, Supplier<List<String>> names) {}
}
