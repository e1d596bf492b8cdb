package dev.serac.sql.internal.ddl;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.dialect.internal.syntax.TypeSyntax;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.query.QuerySource;
import dev.serac.sql.internal.query.ScanRelation;
import dev.serac.sql.internal.query.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DESCRIBE, in Spark's layout. */
public final class Describe {
    private Describe() {}

    public static Statement parse(Cursor in) {
        if (in.peek(1).isName() && NamespaceStatements.accept(in)) {
            return namespace(in);
        }
        if (in.peek(1).isName() && (in.at("FUNCTION") || in.at("PROCEDURE"))) {
            throw Position.of(in).unsupported("DESCRIBE " + in.peek().upper());
        }
        in.accept("TABLE");
        if (in.accept("QUERY") || QueryParser.startsQuery(in.peek())) {
            Query query = QueryParser.parse(in);
            return execution -> outcome(execution.queries().analyser().query(query).shown().stream()
                    .map(column -> Outcome.row(column.name(), column.type().toString(), null))
                    .toList());
        }
        boolean extended = in.peek(1).isName() && in.acceptAny("EXTENDED", "FORMATTED");
        List<String> name = in.dottedName();
        if (!in.atEnd()) {
            return column(name, in.column());
        }
        return execution -> {
            QuerySource source = find(execution, name);
            List<List<@Nullable Object>> rows = columns(source.columns(), source.types());
            if (source instanceof ScanRelation relation) {
                addLayout(rows, relation, extended);
            }
            return outcome(rows);
        };
    }

    static QuerySource find(Execution execution, List<String> name) {
        return new Sources(execution).find(name, execution.session().scope(), true, null);
    }

    private static Statement column(List<String> table, String name) {
        return execution -> {
            Field column =
                    FieldPath.require(find(execution, table).columns(), name).leaf();
            return Outcome.ofText(
                    Stream.of(
                            Outcome.row("col_name", column.name()),
                            Outcome.row("data_type", brief(column.type(), IcebergTypes.toSql(column.type()))),
                            Outcome.row("comment", requireNonNullElse(column.doc(), "NULL"))),
                    "info_name",
                    "info_value");
        };
    }

    private static Statement namespace(Cursor in) {
        in.accept("EXTENDED");
        List<String> name = in.dottedName();
        return execution -> {
            NameScope scope = execution.names().namespace(name);
            Map<String, String> properties =
                    execution.session().catalogs().get(scope.catalog()).namespaceProperties(scope.namespace());
            return Outcome.ofText(
                    Stream.concat(
                            Stream.of(
                                    Outcome.row("Catalog Name", scope.catalog()),
                                    Outcome.row("Namespace Name", String.join(".", scope.namespace()))),
                            properties.entrySet().stream().map(entry -> Outcome.row(entry.getKey(), entry.getValue()))),
                    "info_name",
                    "info_value");
        };
    }

    private static void addLayout(List<List<@Nullable Object>> rows, ScanRelation relation, boolean extended) {
        TableMetadata table = relation.scan().table();
        List<String> partitioning = Layouts.partitioning(table);
        if (!partitioning.isEmpty()
                && table.spec().fields().stream()
                        .allMatch(field -> field.transform().equals(Transform.IDENTITY))) {
            rows.addAll(List.of(
                    Outcome.row("# Partition Information", "", ""), Outcome.row("# col_name", "data_type", "comment")));
            rows.addAll(columns(table.spec().fields().stream()
                    .map(field -> table.findField(field.sourceId()).orElseThrow())
                    .map(path -> path.leaf().withName(path.dotted()))
                    .toList()));
        } else if (!partitioning.isEmpty()) {
            rows.addAll(List.of(Outcome.row("", "", ""), Outcome.row("# Partitioning", "", "")));
            IntStream.range(0, partitioning.size())
                    .forEach(i -> rows.add(Outcome.row("Part " + i, partitioning.get(i), "")));
        }
        if (extended) {
            rows.addAll(List.of(
                    Outcome.row("", "", ""),
                    Outcome.row("# Detailed Table Information", "", ""),
                    Outcome.row("Name", relation.place().toString(), ""),
                    Outcome.row("Comment", table.get(TableProperties.COMMENT), ""),
                    Outcome.row("Location", table.location(), ""),
                    Outcome.row("Metadata File", table.fileLocation(), ""),
                    Outcome.row("Provider", "iceberg", ""),
                    Outcome.row(
                            "Table Properties",
                            Layouts.properties(table).entrySet().stream()
                                    .map(Object::toString)
                                    .collect(joining(",", "[", "]")),
                            "")));
        }
    }

    private static List<List<@Nullable Object>> columns(List<Field> fields) {
        return columns(fields, fields.stream().map(IcebergTypes::toSql).toList());
    }

    private static List<List<@Nullable Object>> columns(List<Field> fields, List<DataType.Member> types) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> Outcome.row(
                        fields.get(i).name(),
                        brief(fields.get(i).type(), types.get(i).type()),
                        fields.get(i).doc()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** @param exact the same type in SQL, which for a temporary view may be one that Iceberg lacks */
    private static String brief(Type type, DataType exact) {
        List<Field> children = type.children();
        Stream<String> parts = IntStream.range(0, children.size())
                .mapToObj(i -> (type.kind() == Type.Kind.STRUCT
                                ? fieldName(children.get(i).name()) + ":"
                                : "")
                        + brief(children.get(i).type(), exact.parts().get(i)));
        return switch (type.kind()) {
            case STRUCT -> parts.collect(joining(",", "struct<", ">"));
            case LIST -> parts.collect(joining(",", "array<", ">"));
            case MAP -> parts.collect(joining(",", "map<", ">"));
            case GEOMETRY, GEOGRAPHY -> type.toString();
            default ->
                IcebergTypes.toSql(type).equals(exact)
                        ? TypeSyntax.spell(type).toLowerCase(Locale.ROOT)
                        : exact.toString();
        };
    }

    private static String fieldName(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\w]*") ? name : SqlText.backticked(name);
    }

    private static Outcome outcome(List<List<@Nullable Object>> rows) {
        return Outcome.ofText(rows.stream(), "col_name", "data_type", "comment");
    }
}
