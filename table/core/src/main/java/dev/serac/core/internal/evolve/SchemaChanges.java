package dev.serac.core.internal.evolve;

import dev.serac.core.internal.commit.Change;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.Property;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes to a table's schema. Columns are named with dots, and found anew in each version that a change meets. */
public final class SchemaChanges {
    /** One edit of a schema. */
    public interface Edit {
        void applyTo(SchemaEditor editor);
    }

    private SchemaChanges() {}

    /** The edits as one new schema. */
    public static Change of(List<Edit> edits) {
        return (base, attempt) -> updates(base, edits);
    }

    /** What the edits do to one version of a table. None if they change nothing. */
    public static List<Update> updates(TableMetadata base, List<Edit> edits) {
        SchemaEditor editor = new SchemaEditor(base);
        edits.forEach(edit -> edit.applyTo(editor));
        Schema schema = editor.schema();
        if (isSame(schema, base.schema())) {
            return List.of();
        }
        List<Update> updates = new ArrayList<>(makeCurrent(base, schema));
        updates.addAll(followInProperties(base, schema));
        return updates;
    }

    static List<Update> makeCurrent(@Nullable TableMetadata base, Schema schema) {
        Collection<Schema> known = base == null ? List.of() : base.schemas().values();
        Optional<Schema> same =
                known.stream().filter(other -> isSame(other, schema)).findFirst();
        if (same.isPresent()) {
            return List.of(new Update.SetCurrentSchema(same.get().id()));
        }
        int id = known.stream().mapToInt(Schema::id).max().orElse(-1) + 1;
        return List.of(
                new Update.AddSchema(new Schema(id, schema.columns(), schema.identifierFieldIds())),
                new Update.SetCurrentSchema(id));
    }

    /** SQL engines match names without regard to case, and could not tell such columns apart. */
    public static void refuseAlikeNames(List<Field> fields) {
        refuseAlikeNames(fields, List.of(), ErrorCode.COLUMN_ALREADY_EXISTS);
    }

    /** @param before those that stay as they are may be alike, as another engine made them */
    static void refuseAlikeNames(List<Field> fields, List<Field> before, ErrorCode code) {
        Set<Field> old = new HashSet<>(before);
        Set<String> names = new HashSet<>();
        fields.stream()
                .filter(old::contains)
                .forEach(field -> names.add(field.name().toLowerCase(Locale.ROOT)));
        for (Field field : fields.stream().filter(field -> !old.contains(field)).toList()) {
            if (!names.add(field.name().toLowerCase(Locale.ROOT))) {
                throw new InvalidInputException(
                        code, "There is a column named '" + field.name() + "' already. Choose another name.");
            }
            if (before.stream().noneMatch(other -> other.id() == field.id())) {
                refuseAlikeNames(field.type().children());
            }
        }
    }

    private static boolean isSame(Schema one, Schema other) {
        return one.columns().equals(other.columns())
                && Set.copyOf(one.identifierFieldIds()).equals(Set.copyOf(other.identifierFieldIds()));
    }

    /** The name mapping and the properties of single columns go by name, so they follow a rename. */
    private static List<Update> followInProperties(TableMetadata base, Schema schema) {
        Map<String, String> set = new LinkedHashMap<>();
        Set<String> removed = new LinkedHashSet<>();
        if (base.properties().containsKey(TableProperties.NAME_MAPPING.name())) {
            set.put(
                    TableProperties.NAME_MAPPING.name(),
                    base.nameMapping().following(schema.columns()).toJson());
        }
        for (FieldPath old : FieldPath.all(base.schema().columns())) {
            for (Property<?> family : TableProperties.perColumn()) {
                String value = base.properties().get(family.name() + old.dotted());
                if (value != null) {
                    removed.add(family.name() + old.dotted());
                    FieldPath.find(schema.columns(), old.leaf().id())
                            .ifPresent(now -> set.put(family.name() + now.dotted(), value));
                }
            }
        }
        removed.removeAll(set.keySet());
        return Stream.<Update>concat(
                        removed.isEmpty() ? Stream.empty() : Stream.of(new Update.RemoveProperties(removed)),
                        set.isEmpty() ? Stream.empty() : Stream.of(new Update.SetProperties(set)))
                .toList();
    }
}
