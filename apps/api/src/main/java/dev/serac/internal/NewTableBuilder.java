package dev.serac.internal;

import dev.serac.NewTable;
import dev.serac.Table;
import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Schema;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import dev.serac.sql.internal.name.Place;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers the definition of a new table. */
final class NewTableBuilder implements NewTable {
    private final SessionCalls calls;
    private final List<String> name;
    private final Schema schema;
    private final Map<String, String> properties = new LinkedHashMap<>();
    private List<Term> partitioning = List.of();
    private List<SortKey> order = List.of();
    private List<String> identifiers;
    private @Nullable String location;

    NewTableBuilder(SessionCalls calls, List<String> name, Schema schema) {
        this.calls = calls;
        this.name = name;
        this.schema = schema;
        this.identifiers = schema.identifierFieldIds().stream()
                .map(id -> FieldPath.require(schema.columns(), id).dotted())
                .toList();
    }

    @Override
    public NewTable partitionBy(Term... terms) {
        partitioning = List.of(terms);
        return this;
    }

    @Override
    public NewTable sortBy(SortKey... keys) {
        order = List.of(keys);
        return this;
    }

    @Override
    public NewTable identifiedBy(String... columns) {
        identifiers = List.of(columns);
        return this;
    }

    @Override
    public NewTable property(String key, String value) {
        properties.put(key, value);
        return this;
    }

    @Override
    public NewTable location(String where) {
        location = where;
        return this;
    }

    @Override
    public Table create() {
        return create(false);
    }

    @Override
    public Table createOrReplace() {
        return create(true);
    }

    private Table create(boolean replace) {
        return calls.call(execution -> {
            Place place = execution.names().locateNew(name, execution.session().scope());
            TableDefinition definition =
                    new TableDefinition(schema.columns(), identifiers, partitioning, order, properties, location);
            execution.apply(
                    place,
                    new TableCreation(
                            place.catalog(),
                            place.name(),
                            definition,
                            replace ? execution.names().find(place).orElse(null) : null,
                            execution.environment()));
            return new TableHandle(calls, place, null);
        });
    }
}
