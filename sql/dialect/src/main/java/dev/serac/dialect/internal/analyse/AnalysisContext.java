package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.SessionNames;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the analyser asks of a session. It does no I/O itself. */
public interface AnalysisContext {
    /** What a name in a FROM clause stands for. */
    sealed interface Named {}

    /** @param name by whose last parts its columns may be qualified */
    record Table(List<String> name, Plan.Source source) implements Named {}

    /**
     * @param context in which the names of its query are looked up
     * @param columns those that it declares, which take the query's by {@code queryColumns} or, without those, by position
     */
    record View(
            List<String> name,
            Query query,
            AnalysisContext context,
            List<DataType.Member> columns,
            List<String> queryColumns)
            implements Named {}

    /** @param context in which the names of its body are looked up */
    record Routine(SqlFunction definition, AnalysisContext context) {}

    /** How far a recursive common table may go. -1 is no limit. */
    record RecursionLimits(long levels, long rows) {
        public static final RecursionLimits DEFAULT = new RecursionLimits(100, 1_000_000);
    }

    SessionClock clock();

    /** @param timestamp the value of its TIMESTAMP AS OF, in microseconds */
    Named table(Query.Table table, @Nullable Long timestamp);

    /** The value of a constant expression. */
    Typed.Literal evaluate(Typed constant);

    /** Whether the SQL is that of someone who may not use the machine, as in the explorer's console. */
    default boolean isRestricted() {
        return false;
    }

    /** Throws once the statement is cancelled. Any thread may call it. */
    default void checkNotCancelled() {}

    default Optional<SessionNames> sessionNames() {
        return Optional.empty();
    }

    /** @param name in lower case */
    default Optional<Routine> function(String name) {
        return Optional.empty();
    }

    /** The value of a variable of DECLARE, by all the parts of its name. */
    default Optional<Typed.Literal> variable(List<String> name) {
        return Optional.empty();
    }

    /** A table function that reads files or tables, such as {@code read_parquet}. */
    default Optional<Plan.Source> tableFunction(Expression.FunctionCall call) {
        return Optional.empty();
    }

    default RecursionLimits recursionLimits() {
        return RecursionLimits.DEFAULT;
    }

    /** Whether {@code spark.sql.ansi.doubleQuotedIdentifiers} is set. */
    default boolean doubleQuotesMakeNames() {
        return false;
    }
}
