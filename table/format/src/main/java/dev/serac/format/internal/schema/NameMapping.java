package dev.serac.format.internal.schema;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives field ids to the columns of files that were written without them. */
public record NameMapping(List<Entry> entries) {
    public static final NameMapping NONE = new NameMapping(List.of());

    /** Every name that one field has had. */
    public record Entry(@Nullable Integer fieldId, List<String> names, NameMapping children) {}

    public static NameMapping of(List<Field> fields) {
        return NONE.following(fields);
    }

    public static NameMapping parse(String json) {
        String source = "The table property schema.name-mapping.default";
        return read(JsonObject.of(Json.object("fields", Json.parse(json, source)), source));
    }

    public String toJson() {
        return Json.write(toTree());
    }

    /** The entry for a name in a file. */
    public Optional<Entry> find(String name) {
        return entries.stream().filter(entry -> entry.names().contains(name)).findFirst();
    }

    /** This mapping after a schema change: old names stay, unless another field now has them. */
    public NameMapping following(List<Field> fields) {
        List<Entry> updated = new ArrayList<>();
        Set<Integer> mapped = new HashSet<>();
        for (Entry entry : entries) {
            Optional<Field> field = fields.stream()
                    .filter(candidate -> Objects.equals(candidate.id(), entry.fieldId()))
                    .findFirst();
            // A name stays with the field that old files meant by it, so that dropping a column and adding its name
            // brings no values back.
            List<String> names = new ArrayList<>(entry.names());
            field.map(Field::name).filter(name -> find(name).isEmpty()).ifPresent(names::add);
            field.ifPresent(found -> mapped.add(found.id()));
            updated.add(new Entry(
                    entry.fieldId(),
                    names,
                    field.map(found -> entry.children().following(found.type().children()))
                            .orElse(entry.children())));
        }
        for (Field field : fields) {
            if (!mapped.contains(field.id())) {
                updated.add(new Entry(
                        field.id(),
                        find(field.name()).isEmpty() ? List.of(field.name()) : List.of(),
                        of(field.type().children())));
            }
        }
        return new NameMapping(updated);
    }

    private static NameMapping read(JsonObject parent) {
        return new NameMapping(parent.optionalObjects("fields").stream()
                .map(json -> new Entry(json.optionalInt("field-id"), json.strings("names"), read(json)))
                .toList());
    }

    private List<Map<String, @Nullable Object>> toTree() {
        return entries.stream()
                .map(entry -> Json.object(
                        "field-id",
                        entry.fieldId(),
                        "names",
                        entry.names(),
                        "fields",
                        entry.children().entries().isEmpty()
                                ? null
                                : entry.children().toTree()))
                .toList();
    }
}
