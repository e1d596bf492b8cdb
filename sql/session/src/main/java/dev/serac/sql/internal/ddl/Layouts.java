package dev.serac.sql.internal.ddl;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.schema.Field;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import dev.serac.schema.Transform;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's layout as SQL shows it. Its sort order and identifier fields pass as properties, as in Spark, so that SHOW CREATE TABLE can be run again. */
final class Layouts {
    private static final String SORT_ORDER = "sort-order";
    private static final String IDENTIFIERS = "identifier-fields";
    private static final List<String> ONLY_SHOWN = List.of("current-snapshot-id", "format");

    private Layouts() {}

    static TableDefinition definition(
            List<Field> columns, List<Term> partitioning, Map<String, String> given, @Nullable String location) {
        Map<String, String> properties = new LinkedHashMap<>(given);
        properties.keySet().removeAll(ONLY_SHOWN);
        String order = properties.remove(SORT_ORDER);
        String identifiers = properties.remove(IDENTIFIERS);
        List<SortKey> keys = order == null ? List.of() : Script.whole(order, in -> in.separated(LayoutSyntax::sortKey));
        return new TableDefinition(
                columns,
                identifiers == null
                        ? List.of()
                        : Script.whole(
                                identifiers,
                                in -> (in.peek().kind() == Token.Kind.GROUP ? in.inside(in.next()) : in)
                                        .separated(Cursor::column)),
                partitioning,
                keys,
                properties,
                location);
    }

    /** It has the model's layout and formats, but for what is given. Other properties may speak of the model's own files, so they stay behind. */
    static TableDefinition like(
            TableMetadata model,
            List<Field> columns,
            List<Term> partitioning,
            Map<String, String> given,
            @Nullable String location) {
        Map<String, String> properties = properties(model);
        properties
                .keySet()
                .retainAll(List.of(
                        SORT_ORDER,
                        IDENTIFIERS,
                        TableProperties.FORMAT_VERSION.name(),
                        TableProperties.WRITE_FORMAT.name()));
        properties.putAll(given);
        return definition(
                columns,
                partitioning.isEmpty()
                        ? partitioning(model).stream()
                                .map(term -> Script.whole(term, LayoutSyntax::term))
                                .toList()
                        : partitioning,
                properties,
                location);
    }

    static void refuseDerived(Set<String> names) {
        Stream.concat(ONLY_SHOWN.stream(), Stream.of(SORT_ORDER, IDENTIFIERS))
                .filter(names::contains)
                .forEach(name -> {
                    throw new InvalidInputException(
                            "'" + name
                                    + "' is shown as a property, but is set by other means: WRITE ORDERED BY, SET IDENTIFIER FIELDS, set_current_snapshot or write.format.default.");
                });
    }

    /** The stored properties, and those that follow from the metadata. */
    static Map<String, String> properties(TableMetadata table) {
        Map<String, String> shown = new TreeMap<>(table.properties());
        shown.remove(TableProperties.COMMENT.name());
        shown.put(TableProperties.FORMAT_VERSION.name(), String.valueOf(table.formatVersion()));
        shown.put("format", "iceberg/" + table.get(TableProperties.WRITE_FORMAT));
        shown.put(
                "current-snapshot-id",
                table.currentSnapshot()
                        .map(snapshot -> String.valueOf(snapshot.id()))
                        .orElse("none"));
        if (!table.sortOrder().isUnsorted()) {
            shown.put(
                    SORT_ORDER,
                    table.sortOrder().fields().stream()
                            .map(key -> new SortKey(
                                            term(table, key.transform(), key.sourceId()),
                                            key.ascending(),
                                            key.nullsFirst())
                                    .toString())
                            .collect(joining(", ")));
        }
        if (!table.schema().identifierFieldIds().isEmpty()) {
            shown.put(
                    IDENTIFIERS,
                    table.schema().identifierFieldIds().stream()
                            .map(id -> column(table, id))
                            .collect(joining(",", "[", "]")));
        }
        return shown;
    }

    static Map<String, String> settable(TableMetadata table) {
        Map<String, String> properties = properties(table);
        properties.keySet().removeAll(ONLY_SHOWN);
        return properties;
    }

    static List<String> partitioning(TableMetadata table) {
        return table.spec().fields().stream()
                .filter(field -> !field.transform().equals(Transform.VOID))
                .map(field -> term(table, field.transform(), field.sourceId()).toString())
                .toList();
    }

    /** Time transforms take the plural that Spark shows. */
    private static Term term(TableMetadata table, Transform transform, int sourceId) {
        boolean temporal = List.of(Transform.YEAR, Transform.MONTH, Transform.DAY, Transform.HOUR)
                .contains(transform);
        return new Term(temporal ? new Transform(transform.name() + "s", 0) : transform, column(table, sourceId));
    }

    private static String column(TableMetadata table, int id) {
        return table.findField(id).map(path -> SqlText.name(path.names())).orElse("#" + id);
    }
}
