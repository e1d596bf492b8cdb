package dev.serac.sql.internal.query.files;

import static dev.serac.dialect.internal.type.DataType.Simple.SMALLINT;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.type.Widening;
import dev.serac.engine.internal.sql.AssignmentSql;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Files of Parquet, whose columns go by name.
 *
 * @param mergesSchemas whether it has the columns of all files, and not just those of the first
 */
record ParquetContents(boolean mergesSchemas) implements FileContents {
    @Override
    public DataType.Struct typeOf(Execution execution, List<Path> files) {
        List<Path> deciding = mergesSchemas ? files : files.subList(0, 1);
        Set<String> instants = instants(execution, deciding);
        return new DataType.Struct(execution.workspace().describe("FROM " + reader(deciding)).stream()
                .map(column -> new DataType.Member(column.name(), typeOf(column, instants)))
                .toList());
    }

    @Override
    public String select(Execution execution, List<Path> files, DataType.Struct type, List<Integer> wanted) {
        List<EngineType.Member> stored = execution.workspace().describe("FROM " + reader(files));
        List<String> names = stored.stream().map(EngineType.Member::name).toList();
        List<String> aliases = Sql.numbered("c", stored.size());
        StringJoiner values = new StringJoiner(", ");
        for (int position : wanted) {
            DataType.Member column = type.members().get(position);
            Field field = Field.optional(column.name(), IcebergTypes.toIceberg(column.type()));
            values.add(Names.match(column.name(), names)
                    .map(names::indexOf)
                    .map(i -> value(aliases.get(i), stored.get(i), field))
                    .orElse(Sql.cast("NULL", field.type())));
        }
        return "SELECT " + values.add("file_index") + " FROM " + reader(files) + " AS stored("
                + String.join(", ", aliases) + ")";
    }

    private static String value(String alias, EngineType.Member stored, Field column) {
        DataType from = IcebergTypes.toSql(stored.type().nearest());
        DataType to = IcebergTypes.toSql(column.type());
        if (!Widening.keepsValues(from, to)) {
            throw new InvalidInputException(
                    ErrorCode.DATATYPE_MISMATCH,
                    "The column '" + column.name() + "' is " + to + ", and a file has it as " + from
                            + ". Declare that type, or read the files apart.");
        }
        // The session's time zone has no part in what a file holds.
        return from.isTimestamp() && to.isTimestamp() && from != to
                ? Sql.fromPlain(column.type(), "epoch_us(" + alias + ")")
                : AssignmentSql.assign(alias, stored.type(), column);
    }

    private static DataType typeOf(EngineType.Member column, Set<String> instants) {
        return switch (column.type().name()) {
            case "TINYINT" -> TINYINT;
            case "SMALLINT", "UTINYINT" -> SMALLINT;
            default ->
                column.type().is("TIMESTAMP") && instants.contains(column.name())
                        ? TIMESTAMP
                        : IcebergTypes.toSql(column.type().nearest());
        };
    }

    /** Spark writes its timestamps as INT96, which DuckDB takes for ones without a zone. */
    private static Set<String> instants(Execution execution, List<Path> files) {
        Set<String> names = new HashSet<>();
        execution
                .workspace()
                .forEachRow(
                        "SELECT name FROM parquet_schema(" + Sql.files(files) + ") WHERE type = 'INT96'",
                        row -> names.add(row.getString(1)));
        return names;
    }

    private static String reader(List<Path> files) {
        return Sql.readParquet(files, ", union_by_name = true");
    }
}
