package dev.serac.jdbc.internal;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.call.Procedures;
import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures for JDBC's listings. Each catalog has all of them, in the schema {@code system}. */
final class ProcedureRows {
    private static final String SCHEMA = "system";

    private ProcedureRows() {}

    static Stream<List<@Nullable Object>> procedures(
            Stream<String> catalogs, @Nullable String schemaPattern, @Nullable String namePattern) {
        return catalogs.flatMap(catalog -> matching(schemaPattern, namePattern)
                .map(procedure -> Outcome.row(
                        catalog,
                        SCHEMA,
                        procedure.name(),
                        null,
                        null,
                        null,
                        null,
                        DatabaseMetaData.procedureNoResult,
                        procedure.name())));
    }

    static Stream<List<@Nullable Object>> columns(
            Stream<String> catalogs,
            @Nullable String schemaPattern,
            @Nullable String namePattern,
            @Nullable String columnPattern) {
        Predicate<String> wanted = MetaDataResults.like(columnPattern);
        return catalogs.flatMap(catalog -> matching(schemaPattern, namePattern)
                        .flatMap(procedure -> Stream.concat(
                                rows(
                                        catalog,
                                        procedure.name(),
                                        procedure.parameters(),
                                        DatabaseMetaData.procedureColumnIn),
                                rows(
                                        catalog,
                                        procedure.name(),
                                        procedure.results(),
                                        DatabaseMetaData.procedureColumnResult))))
                .filter(row -> wanted.test(String.valueOf(row.get(3))));
    }

    private static Stream<Procedures.Signature> matching(@Nullable String schemaPattern, @Nullable String namePattern) {
        return Procedures.signatures().stream()
                .filter(procedure -> MetaDataResults.like(schemaPattern).test(SCHEMA)
                        && MetaDataResults.like(namePattern).test(procedure.name()));
    }

    private static Stream<List<@Nullable Object>> rows(String catalog, String procedure, List<Field> fields, int role) {
        return fields.stream().map(field -> {
            Type type = field.type();
            return Outcome.row(
                    catalog,
                    SCHEMA,
                    procedure,
                    field.name(),
                    role,
                    JdbcTypes.code(type),
                    JdbcTypes.name(type),
                    JdbcTypes.size(type),
                    JdbcTypes.size(type),
                    JdbcTypes.scale(type),
                    JdbcTypes.isNumber(type) ? 10 : null,
                    field.required() ? DatabaseMetaData.procedureNoNulls : DatabaseMetaData.procedureNullable,
                    null,
                    null,
                    null,
                    null,
                    null,
                    fields.indexOf(field) + 1,
                    field.required() ? "NO" : "YES",
                    procedure);
        });
    }
}
