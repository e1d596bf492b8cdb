package dev.serac.dialect.internal.typed;

import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed.Column;
import java.util.List;

/** A query whose names are resolved and whose types are known. */
public sealed interface Plan {
    record Assignment(Column column, Typed value) {}

    /** Where a {@link Scan} gets its rows. The session knows what they are. */
    interface Source {
        List<DataType.Member> columns();

        /** Columns that a query gets only by naming them. They follow the others. */
        default List<DataType.Member> hiddenColumns() {
            return List.of();
        }
    }

    /** @param columns for all of the source's, hidden ones too */
    record Scan(Source source, List<Column> columns) implements Plan {}

    /** One row with no columns. */
    record OneRow() implements Plan {}

    record Values(List<Column> columns, List<List<Typed>> rows) implements Plan {}

    /** One of DuckDB's table functions, as a template. */
    record TableFunction(Typed call, List<Column> columns) implements Plan {}

    /** Gives just these columns, in this order. */
    record Project(Plan input, List<Assignment> columns) implements Plan {}

    /** Adds columns, which may be window functions, or one generator. */
    record Extend(Plan input, List<Assignment> columns) implements Plan {}

    record Filter(Plan input, Typed condition) implements Plan {}

    /**
     * Gives the keys and the aggregates.
     *
     * @param sets none for a plain GROUP BY
     */
    record Group(Plan input, List<Column> keys, List<List<Column>> sets, List<Assignment> aggregates) implements Plan {}

    record Join(Query.JoinType type, Plan left, Plan right, Typed condition, boolean lateral) implements Plan {}

    record Distinct(Project input) implements Plan {}

    /** @param keys columns of the input */
    record Sort(Plan input, List<Typed.SortKey> keys) implements Plan {}

    /** @param count -1 for all */
    record Limit(Plan input, long count, long offset) implements Plan {}

    /** Gives the columns of its left side. */
    record SetOperation(Query.SetOperator operator, boolean all, Project left, Project right) implements Plan {}

    /** @param columns those that its plan gives, in order */
    record CommonTable(int id, Plan plan, List<Column> columns) {}

    record With(List<CommonTable> tables, boolean recursive, Plan body) implements Plan {}

    record CommonTableScan(int id, List<Column> columns) implements Plan {}
}
