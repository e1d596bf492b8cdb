package dev.serac.jdbc.internal;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.ddl.Show;
import dev.serac.sql.internal.name.NameResolver;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What tools browse. A namespace is a schema, with dots between its levels. */
final class CatalogMetaData {
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";

    private record Schema(Catalog catalog, List<String> levels) {
        String name() {
            return String.join(".", levels);
        }
    }

    private record Member(Schema schema, TableName name, String type) {}

    private final JdbcConnection connection;

    CatalogMetaData(JdbcConnection connection) {
        this.connection = connection;
    }

    ResultSet getCatalogs() throws SQLException {
        return list(
                MetaDataResults.CATALOGS,
                session -> session.catalogs().names().stream().sorted().map(Outcome::row));
    }

    ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern) throws SQLException {
        return list(
                MetaDataResults.SCHEMAS,
                session -> schemas(session, catalog, schemaPattern)
                        .map(schema ->
                                Outcome.row(schema.name(), schema.catalog().name())));
    }

    ResultSet getTableTypes() {
        return MetaDataResults.TABLE_TYPES.of(Stream.of(TABLE, VIEW).map(Outcome::row));
    }

    /** A comment is in a table's metadata, so only a look-up by name reads it. */
    ResultSet getTables(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern,
            String @Nullable [] types)
            throws SQLException {
        boolean byName = tablePattern != null && !tablePattern.contains("%");
        return list(
                MetaDataResults.TABLES,
                session -> members(session, catalog, schemaPattern, tablePattern)
                        .filter(member -> types == null || Stream.of(types).anyMatch(member.type()::equalsIgnoreCase))
                        .sorted(Comparator.comparing(Member::type))
                        .map(member -> row(member, member.type(), byName ? comment(member) : null)));
    }

    ResultSet getColumns(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern,
            @Nullable String columnPattern)
            throws SQLException {
        Predicate<String> wanted = MetaDataResults.like(columnPattern);
        return list(
                MetaDataResults.COLUMNS,
                session -> members(session, catalog, schemaPattern, tablePattern)
                        .flatMap(member -> {
                            List<Field> columns = columns(session, member);
                            return columns.stream()
                                    .filter(column -> wanted.test(column.name()))
                                    .map(column -> column(member, column, columns.indexOf(column) + 1));
                        }));
    }

    /** Identifier fields name a row, though nothing enforces that they are unique. */
    ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, String table) throws SQLException {
        return list(
                MetaDataResults.PRIMARY_KEYS,
                session -> members(session, catalog, MetaDataResults.exactly(schema), MetaDataResults.exactly(table))
                        .flatMap(member -> {
                            List<String> key = key(session, member).stream()
                                    .map(Field::name)
                                    .toList();
                            return key.stream()
                                    .sorted()
                                    .map(name -> row(
                                            member,
                                            name,
                                            key.indexOf(name) + 1,
                                            member.name().name() + "_key"));
                        }));
    }

    ResultSet getBestRowIdentifier(@Nullable String catalog, @Nullable String schema, String table)
            throws SQLException {
        return list(
                MetaDataResults.ROW_IDENTIFIERS,
                session -> members(session, catalog, MetaDataResults.exactly(schema), MetaDataResults.exactly(table))
                        .flatMap(member -> key(session, member).stream())
                        .map(column -> Outcome.row(
                                DatabaseMetaData.bestRowSession,
                                column.name(),
                                JdbcTypes.code(column.type()),
                                JdbcTypes.name(column.type()),
                                JdbcTypes.size(column.type()),
                                null,
                                JdbcTypes.scale(column.type()),
                                DatabaseMetaData.bestRowNotPseudo)));
    }

    ResultSet getProcedures(@Nullable String catalog, @Nullable String schemaPattern, @Nullable String namePattern)
            throws SQLException {
        return list(
                MetaDataResults.PROCEDURES,
                session -> ProcedureRows.procedures(catalogs(session, catalog), schemaPattern, namePattern));
    }

    ResultSet getProcedureColumns(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String namePattern,
            @Nullable String columnPattern)
            throws SQLException {
        return list(
                MetaDataResults.PROCEDURE_COLUMNS,
                session ->
                        ProcedureRows.columns(catalogs(session, catalog), schemaPattern, namePattern, columnPattern));
    }

    ResultSet getTypeInfo() {
        return MetaDataResults.TYPES.of(JdbcTypes.described());
    }

    private ResultSet list(MetaDataResults listing, Function<SqlSession, Stream<List<@Nullable Object>>> rows)
            throws SQLException {
        return connection.call(session -> listing.of(rows.apply(session)));
    }

    private static Stream<String> catalogs(SqlSession session, @Nullable String catalog) {
        return catalog == null
                ? session.catalogs().names().stream().sorted()
                : new NameResolver(session).catalogNamed(catalog).stream();
    }

    private Stream<Schema> schemas(SqlSession session, @Nullable String catalog, @Nullable String pattern) {
        Predicate<String> wanted = MetaDataResults.like(pattern);
        return catalogs(session, catalog).flatMap(name -> {
            Supplier<List<Schema>> all = () -> {
                Catalog opened = session.catalogs().get(name);
                return NameResolver.namespacesUnder(opened, List.of())
                        .map(levels -> new Schema(opened, levels))
                        .toList();
            };
            return (catalog == null ? orWarn("the catalog " + name, all) : all.get())
                    .stream().filter(schema -> wanted.test(schema.name())).sorted(Comparator.comparing(Schema::name));
        });
    }

    private Stream<Member> members(
            SqlSession session,
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern) {
        Predicate<String> wanted = MetaDataResults.like(tablePattern);
        return schemas(session, catalog, schemaPattern)
                .flatMap(schema -> Stream.concat(
                                schema.catalog().listTables(schema.levels()).stream()
                                        .map(name -> new Member(schema, name, TABLE)),
                                schema.catalog().listViews(schema.levels()).stream()
                                        .map(name -> new Member(schema, name, VIEW)))
                        .filter(member -> wanted.test(member.name().name()))
                        .sorted(Comparator.comparing(member -> member.name().name())));
    }

    private List<Field> columns(SqlSession session, Member member) {
        return orWarn(
                member.name().toString(),
                () -> (member.type().equals(VIEW)
                                ? member.schema()
                                        .catalog()
                                        .findView(member.name())
                                        .map(view -> view.definition().schema().columns())
                                : table(session, member)
                                        .map(table -> table.schema().columns()))
                        .orElse(List.of()));
    }

    private static List<Field> key(SqlSession session, Member member) {
        return table(session, member).stream()
                .flatMap(table -> table.schema().identifierFieldIds().stream()
                        .sorted()
                        .map(id -> FieldPath.require(table.schema().columns(), id))
                        .map(path -> path.leaf().withName(path.dotted())))
                .toList();
    }

    private static Optional<TableMetadata> table(SqlSession session, Member member) {
        return session.transaction().tables(member.schema().catalog()).find(member.name());
    }

    private @Nullable String comment(Member member) {
        Catalog catalog = member.schema().catalog();
        return orWarn(
                        member.name().toString(),
                        () -> catalog
                                .findTable(member.name())
                                .map(TableMetadata::properties)
                                .or(() -> catalog.findView(member.name()).map(ViewMetadata::properties))
                                .map(properties -> properties.get("comment"))
                                .stream()
                                .toList())
                .stream()
                .findFirst()
                .orElse(null);
    }

    /** One table or catalog that cannot be read must not hide the others from a tool. */
    private <T> List<T> orWarn(String what, Supplier<List<T>> items) {
        try {
            return items.get();
        } catch (SeracException e) {
            connection.warn("Left out " + what + ": " + e.getMessage());
            return List.of();
        }
    }

    private static List<@Nullable Object> column(Member member, Field column, int position) {
        Type type = column.type();
        return row(
                member,
                column.name(),
                JdbcTypes.code(type),
                JdbcTypes.name(type),
                JdbcTypes.size(type),
                null,
                JdbcTypes.scale(type),
                JdbcTypes.isNumber(type) ? 10 : null,
                column.required() ? DatabaseMetaData.columnNoNulls : DatabaseMetaData.columnNullable,
                column.doc(),
                Show.defaultOf(column),
                null,
                null,
                JdbcTypes.size(type),
                position,
                column.required() ? "NO" : "YES",
                null,
                null,
                null,
                null,
                "NO",
                "NO");
    }

    private static List<@Nullable Object> row(Member member, @Nullable Object... rest) {
        List<@Nullable Object> row = new ArrayList<>(List.of(
                member.schema().catalog().name(),
                member.schema().name(),
                member.name().name()));
        row.addAll(Arrays.asList(rest));
        return row;
    }
}
