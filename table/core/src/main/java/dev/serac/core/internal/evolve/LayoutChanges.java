package dev.serac.core.internal.evolve;

import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.schema.Schema;
import dev.serac.schema.SortField;
import dev.serac.schema.SortKey;
import dev.serac.schema.SortOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Changes to a table's partitioning, sort order, properties and location. */
public final class LayoutChanges {
    private LayoutChanges() {}

    public static Change partitioning(Consumer<SpecEditor> edits) {
        return (base, attempt) -> {
            SpecEditor editor = new SpecEditor(base, base.schema(), base.formatVersion());
            edits.accept(editor);
            return editor.updates();
        };
    }

    /** No keys make the table unsorted. */
    public static Change sortOrder(List<SortKey> keys) {
        return (base, attempt) -> sortOrder(base, base.schema(), keys);
    }

    /** Setting {@code format-version} upgrades the table. */
    public static Change setProperties(Map<String, String> properties) {
        TableProperties.check(properties);
        return (base, attempt) -> {
            Map<String, String> stored = new LinkedHashMap<>(properties);
            stored.remove(TableProperties.FORMAT_VERSION.name());
            List<Update> updates = new ArrayList<>();
            TableProperties.FORMAT_VERSION
                    .find(properties)
                    .filter(version -> version != base.formatVersion())
                    .ifPresent(version -> {
                        updates.add(new Update.UpgradeFormatVersion(version));
                        if (base.uuid() == null) {
                            updates.add(new Update.AssignUuid(
                                    attempt.environment().newId().toString()));
                        }
                    });
            if (!base.properties().entrySet().containsAll(stored.entrySet())) {
                updates.add(new Update.SetProperties(stored));
            }
            return updates;
        };
    }

    public static Change unsetProperties(Set<String> names) {
        return (base, attempt) -> Collections.disjoint(names, base.properties().keySet())
                ? List.of()
                : List.of(new Update.RemoveProperties(names));
    }

    public static Change location(String location) {
        return (base, attempt) -> List.of(new Update.SetLocation(Location.fromUser(location)));
    }

    public static List<SortField> bind(Schema schema, List<SortKey> keys) {
        List<SortField> fields = new ArrayList<>();
        for (SortKey key : keys) {
            FieldPath source = FieldPath.require(schema.columns(), key.term().column());
            if (source.isRepeated()
                    || !Transforms.accepts(key.term().transform(), source.leaf().type())) {
                throw new InvalidInputException("Rows cannot be sorted by " + key.term()
                        + ", where the column has the type " + source.leaf().type() + ".");
            }
            fields.add(new SortField(
                    List.of(source.leaf().id()), key.term().transform(), key.ascending(), key.nullsFirst()));
        }
        return fields;
    }

    static List<Update> sortOrder(@Nullable TableMetadata base, Schema schema, List<SortKey> keys) {
        List<SortField> fields = bind(schema, keys);
        Collection<SortOrder> known =
                base == null ? List.of() : base.sortOrders().values();
        Optional<SortOrder> same =
                known.stream().filter(order -> order.fields().equals(fields)).findFirst();
        if (same.isPresent()) {
            return List.of(new Update.SetDefaultSortOrder(same.get().id()));
        }
        int id = fields.isEmpty()
                ? 0
                : known.stream().mapToInt(SortOrder::id).max().orElse(0) + 1;
        return List.of(new Update.AddSortOrder(new SortOrder(id, fields)), new Update.SetDefaultSortOrder(id));
    }
}
