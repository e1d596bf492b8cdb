package dev.serac.core.internal.evolve;

import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.Term;
import dev.serac.schema.Transform;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Edits a partition spec. A field that the table had before gets its old id back. */
public final class SpecEditor {
    private final Schema schema;
    private final int formatVersion;
    private final Collection<PartitionSpec> known;
    private final List<PartitionField> fields;
    private int lastId;

    /** @param table null for a new table */
    SpecEditor(@Nullable TableMetadata table, Schema schema, int formatVersion) {
        this.schema = schema;
        this.formatVersion = formatVersion;
        this.known = table == null ? List.of() : table.specs().values();
        this.fields = new ArrayList<>(table == null ? List.of() : table.spec().fields());
        this.lastId = table == null ? SchemaJson.FIRST_PARTITION_ID - 1 : table.lastPartitionId();
    }

    /** @param name null for the usual one */
    public void add(Term term, @Nullable String name) {
        add(term, name, true);
    }

    /** @param term the field's transform and column or, as an identity, its name */
    public void drop(Term term) {
        PartitionField dropped = fields.stream()
                .filter(field -> !isVoid(field) && matches(field, term))
                .findFirst()
                .orElseThrow(() -> Names.unknown(
                        "partition field",
                        term.toString(),
                        fields.stream().map(PartitionField::name).toList()));
        remove(dropped);
    }

    SpecEditor replaceAll(List<Term> terms) {
        List.copyOf(fields).forEach(this::remove);
        terms.forEach(term -> add(term, null, false));
        return this;
    }

    List<Update> updates() {
        Optional<PartitionSpec> same =
                known.stream().filter(spec -> spec.fields().equals(fields)).findFirst();
        if (same.isPresent()) {
            return List.of(new Update.SetDefaultSpec(same.get().id()));
        }
        int id = known.stream().mapToInt(PartitionSpec::id).max().orElse(-1) + 1;
        return List.of(new Update.AddSpec(new PartitionSpec(id, fields)), new Update.SetDefaultSpec(id));
    }

    private void add(Term term, @Nullable String givenName, boolean evolving) {
        FieldPath source = FieldPath.require(schema.columns(), term.column());
        Transform transform = term.transform();
        if (Transforms.kindOf(transform) == Transforms.Kind.UNKNOWN) {
            throw new UnsupportedFeatureException("Serac does not know the transform '" + transform + "'.");
        }
        Predicate<PartitionField> same = field ->
                field.sourceId() == source.leaf().id() && field.transform().equals(transform);
        for (PartitionField other : fields) {
            // Other engines refuse two time transforms of one column, except in a spec that they changed themselves.
            if (same.test(other)
                    || (!evolving
                            && other.sourceId() == source.leaf().id()
                            && isTemporal(other.transform())
                            && isTemporal(transform))) {
                throw new InvalidInputException(term + " repeats the partition field '" + other.name() + "'.");
            }
        }
        Optional<PartitionField> earlier = formatVersion == 1
                ? Optional.empty()
                : known.stream()
                        .flatMap(spec -> spec.fields().stream())
                        .filter(same)
                        .findFirst();
        String name = givenName != null
                ? givenName
                : earlier.map(PartitionField::name)
                        .filter(old -> isFree(old, source, transform))
                        .orElse(usualName(source.dotted(), transform, evolving));
        // After an upgrade from version 1, a void field may still hold the id that comes back.
        earlier.ifPresent(old -> fields.removeIf(field -> field.id() == old.id() && isVoid(field)));
        fields.replaceAll(field -> field.name().equals(name) && isVoid(field)
                ? new PartitionField(field.sourceIds(), field.id(), name + "_" + field.id(), Transform.VOID)
                : field);
        if (!isFree(name, source, transform)) {
            throw new InvalidInputException(
                    "The name '" + name + "' is taken by a column or another partition field. Choose one with AS.");
        }
        fields.add(new PartitionField(
                List.of(source.leaf().id()),
                earlier.map(PartitionField::id).orElseGet(() -> ++lastId),
                name,
                transform));
    }

    private boolean isFree(String name, FieldPath source, Transform transform) {
        boolean ownColumn = transform.equals(Transform.IDENTITY) && name.equals(source.dotted());
        return !name.isEmpty()
                && fields.stream().noneMatch(field -> field.name().equals(name))
                && (ownColumn
                        || FieldPath.all(schema.columns()).stream()
                                .noneMatch(path -> path.dotted().equals(name)));
    }

    /** Version 1 has no partition field ids to tell old fields from new, so a dropped field stays in place as void. */
    private void remove(PartitionField field) {
        if (formatVersion == 1) {
            fields.set(
                    fields.indexOf(field),
                    new PartitionField(field.sourceIds(), field.id(), field.name(), Transform.VOID));
        } else {
            fields.remove(field);
        }
    }

    private boolean matches(PartitionField field, Term term) {
        return (term.transform().equals(Transform.IDENTITY) && field.name().equalsIgnoreCase(term.column()))
                || (field.transform().equals(term.transform())
                        && schema.field(term.column())
                                .filter(source -> source.id() == field.sourceId())
                                .isPresent());
    }

    private static boolean isVoid(PartitionField field) {
        return field.transform().equals(Transform.VOID);
    }

    private static boolean isTemporal(Transform transform) {
        return List.of(Transform.YEAR, Transform.MONTH, Transform.DAY, Transform.HOUR)
                .contains(transform);
    }

    /** As Apache Iceberg names them: with the parameter when the field is added later. */
    private static String usualName(String column, Transform transform, boolean evolving) {
        String parameter = evolving ? "_" + transform.parameter() : "";
        return switch (Transforms.kindOf(transform)) {
            case IDENTITY -> column;
            case BUCKET -> column + "_bucket" + parameter;
            case TRUNCATE -> column + "_trunc" + parameter;
            case VOID -> column + "_null";
            default -> column + "_" + transform.name();
        };
    }
}
