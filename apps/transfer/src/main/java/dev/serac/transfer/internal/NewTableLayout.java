package dev.serac.transfer.internal;

import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import dev.serac.schema.Transform;
import dev.serac.sql.internal.name.Place;
import dev.serac.transfer.internal.plan.ColumnNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** How to lay out a table that an import creates. Columns may be named as the files spell them. */
public record NewTableLayout(List<Term> partitioning, List<SortKey> order, Map<String, String> properties) {
    public static final NewTableLayout NONE = new NewTableLayout(List.of(), List.of(), Map.of());

    /** Each batch writes a metadata file that lists all the earlier ones' snapshots, so keeping them all takes quadratic room. */
    NewTableLayout forStream() {
        Map<String, String> all = new LinkedHashMap<>(properties);
        all.putIfAbsent(TableProperties.DELETE_OLD_METADATA.name(), "true");
        return new NewTableLayout(partitioning, order, all);
    }

    TableDefinition define(List<Field> columns, List<String> key) {
        // The spec allows no floating-point identifier.
        boolean identifies =
                columns.stream().noneMatch(column -> key.contains(column.name()) && Values.isFloating(column.type()));
        return new TableDefinition(
                columns,
                identifies ? key : List.of(),
                partitioning.stream().map(term -> resolve(term, columns)).toList(),
                order.stream()
                        .map(by -> new SortKey(resolve(by.term(), columns), by.ascending(), by.nullsFirst()))
                        .toList(),
                properties,
                null);
    }

    /** The same command may run every night, so what the table has already is no error. */
    void requireOf(Place place, TableMetadata table) {
        List<Field> columns = table.schema().columns();
        TableDefinition wanted = define(columns, List.of());
        Function<Term, List<Object>> bound = term -> List.of(
                term.transform(),
                FieldPath.require(columns, term.column()).leaf().id());
        List<List<Object>> spec = table.spec().fields().stream()
                .filter(field -> !field.transform().equals(Transform.VOID))
                .map(field -> List.<Object>of(field.transform(), field.sourceId()))
                .toList();
        List<List<Object>> sorting = table.sortOrder().fields().stream()
                .map(field -> List.<Object>of(
                        List.of(field.transform(), field.sourceId()), field.ascending(), field.nullsFirst()))
                .toList();
        if (!partitioning.isEmpty()
                && !wanted.partitioning().stream().map(bound).toList().equals(spec)) {
            throw differs(place, "--partition-by");
        }
        if (!order.isEmpty()
                && !wanted.order().stream()
                        .map(by -> List.<Object>of(bound.apply(by.term()), by.ascending(), by.nullsFirst()))
                        .toList()
                        .equals(sorting)) {
            throw differs(place, "--sort-by");
        }
        properties.forEach((name, value) -> {
            boolean version = name.equals(TableProperties.FORMAT_VERSION.name());
            if (!value.equals(
                    version
                            ? String.valueOf(table.formatVersion())
                            : table.properties().get(name))) {
                throw differs(place, "--property " + name);
            }
        });
    }

    private static Term resolve(Term term, List<Field> columns) {
        return FieldPath.find(columns, term.column()).isPresent()
                ? term
                : new Term(
                        term.transform(),
                        ColumnNames.match(
                                        term.column(),
                                        columns.stream().map(Field::name).toList())
                                .orElse(term.column()));
    }

    private static InvalidInputException differs(Place place, String flag) {
        return new InvalidInputException(place + " exists already, and not as " + flag
                + " says. Leave that out, or change the table with ALTER TABLE.");
    }
}
