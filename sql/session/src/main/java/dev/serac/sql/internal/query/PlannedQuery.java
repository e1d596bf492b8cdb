package dev.serac.sql.internal.query;

import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.schema.Field;
import java.util.List;

/**
 * A query whose tables are planned. It holds only in the workspace of its statement.
 *
 * @param sql whose own column names mean nothing
 */
public record PlannedQuery(String sql, List<Field> columns) {
    /** The same rows under the names of the columns. */
    public String named() {
        return Sql.named(sql, CaseCollisions.apart(columns));
    }
}
