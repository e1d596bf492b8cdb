package dev.serac.sql.internal.ddl;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.call.Procedures;
import dev.serac.sql.internal.name.Place;
import java.util.List;

/** ANALYZE. Every commit records the counts of rows and bytes, so only the columns' distinct values are left to count. */
public final class AnalyzeTable {
    private AnalyzeTable() {}

    public static Statement parse(Cursor in) {
        if (in.accept("TABLES")) {
            List<String> namespace = in.acceptAny("IN", "FROM") ? in.dottedName() : null;
            in.expect("COMPUTE", "STATISTICS");
            in.accept("NOSCAN");
            return execution -> {
                if (namespace != null) {
                    execution.names().existingNamespace(namespace);
                }
                return Outcome.done("");
            };
        }
        in.expect("TABLE");
        List<String> name = in.dottedName();
        if (in.accept("PARTITION")) {
            // Iceberg's statistics are of the whole table.
            in.parenthesised(Cursor::until);
        }
        in.expect("COMPUTE", "STATISTICS");
        in.accept("NOSCAN");
        if (in.accept("FOR", "ALL", "COLUMNS")) {
            return execution -> countValues(execution, name, "NULL");
        }
        if (in.accept("FOR", "COLUMNS")) {
            String columns =
                    in.separated(Cursor::column).stream().map(SqlText::string).collect(joining(", ", "array(", ")"));
            return execution -> countValues(execution, name, columns);
        }
        return execution -> {
            execution
                    .names()
                    .require(execution.names().locate(name, execution.session().scope()));
            return Outcome.done("");
        };
    }

    private static Outcome countValues(Execution execution, List<String> name, String columns) {
        Place place = execution.toChange(name);
        String call = "system.compute_table_stats(table => " + SqlText.string(SqlText.name(place.parts()))
                + ", columns => " + columns + ")";
        if (execution.names().require(place).currentSnapshot().isPresent()) {
            Procedures.parse(Script.single(call)).run(execution).close();
        }
        return Outcome.done("Analysed " + place + ".");
    }
}
