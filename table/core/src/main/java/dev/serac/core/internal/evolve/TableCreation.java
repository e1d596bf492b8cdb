package dev.serac.core.internal.evolve;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.CatalogService;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Attempt;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Creates a table, or replaces one while keeping its history. The ids are fixed when it is made, so that data files can be
 * written for {@link #preview} before the commit.
 */
public final class TableCreation implements Change {
    private final @Nullable TableMetadata replaced;
    private final List<Update> updates = new ArrayList<>();
    private final long nowMs;
    private TableMetadata preview;
    private @Nullable UnsupportedFeatureException unstaged;

    /** @param replaced null when the table is new */
    public TableCreation(
            Catalog catalog,
            TableName name,
            TableDefinition definition,
            @Nullable TableMetadata replaced,
            Environment environment) {
        this.replaced = replaced;
        this.nowMs = environment.nowMs();
        if (definition.columns().isEmpty()) {
            throw new InvalidInputException("A table needs at least one column.");
        }
        TableProperties.check(definition.properties());
        SchemaChanges.refuseAlikeNames(definition.columns());
        Map<String, String> properties = new LinkedHashMap<>();
        String location = definition.location() == null ? null : Location.fromUser(definition.location());
        if (replaced == null) {
            UUID id = environment.newId();
            updates.add(new Update.AssignUuid(id.toString()));
            updates.add(new Update.UpgradeFormatVersion(TableProperties.FORMAT_VERSION.in(definition.properties())));
            if (location == null) {
                location =
                        catalog instanceof CatalogService ? CatalogService.ANY_LOCATION : catalog.newLocation(name, id);
            }
            updates.add(new Update.SetLocation(location));
            // Older engines would otherwise fall back to gzip.
            properties.put(TableProperties.PARQUET_CODEC.name(), TableProperties.PARQUET_CODEC.defaultValue());
        } else {
            TableProperties.FORMAT_VERSION
                    .find(definition.properties())
                    .ifPresent(version -> updates.add(new Update.UpgradeFormatVersion(version)));
            Optional.ofNullable(location).ifPresent(moved -> updates.add(new Update.SetLocation(moved)));
            updates.add(new Update.RemoveRef(SnapshotRef.MAIN));
        }
        properties.putAll(definition.properties());
        properties.remove(TableProperties.FORMAT_VERSION.name());
        updates.add(new Update.SetProperties(properties));
        Schema schema = schemaOf(definition);
        updates.addAll(SchemaChanges.makeCurrent(replaced, schema));
        updates.addAll(new SpecEditor(replaced, schema, formatVersion(definition))
                .replaceAll(definition.partitioning())
                .updates());
        updates.addAll(LayoutChanges.sortOrder(replaced, schema, definition.order()));
        this.preview = new Commit(List.of(), updates).applyTo(replaced, nowMs);
        if (!(catalog instanceof CatalogService service)) {
            // Refuses a kind of storage that we lack before any name is taken.
            catalog.storage().exists(preview.location());
        } else if (replaced == null) {
            stage(service, name);
        }
    }

    /** The table to write files for. */
    public TableMetadata preview() {
        requirePreview();
        return preview;
    }

    /** Refuses when the table's ids and location are not known before its commit. */
    public void requirePreview() {
        if (unstaged != null) {
            throw unstaged;
        }
    }

    /** Takes over what the server made of the table, since files must be written with its ids and in its place. */
    private void stage(CatalogService service, TableName name) {
        try {
            preview = service.stage(name, preview);
        } catch (UnsupportedFeatureException e) {
            unstaged = e;
            updates.removeIf(Update.AssignUuid.class::isInstance);
            return;
        }
        Update ownUuid = updates.get(0);
        updates.clear();
        updates.addAll(List.of(
                preview.uuid() == null ? ownUuid : new Update.AssignUuid(preview.uuid()),
                new Update.UpgradeFormatVersion(preview.formatVersion()),
                new Update.AddSchema(preview.schema()),
                new Update.SetCurrentSchema(preview.schema().id()),
                new Update.AddSpec(preview.spec()),
                new Update.SetDefaultSpec(preview.spec().id()),
                new Update.AddSortOrder(preview.sortOrder()),
                new Update.SetDefaultSortOrder(preview.sortOrder().id()),
                new Update.SetLocation(preview.location()),
                new Update.SetProperties(preview.properties())));
    }

    @Override
    public List<Update> planCreation(Attempt attempt) {
        return replaced == null ? updates : Change.super.planCreation(attempt);
    }

    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        if (replaced == null) {
            throw new AlreadyExistsException(
                    ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS, "The table " + attempt.tableName() + " exists already.");
        }
        if (!base.schemas().equals(replaced.schemas())
                || !base.specs().equals(replaced.specs())
                || !base.sortOrders().equals(replaced.sortOrders())
                || base.formatVersion() != replaced.formatVersion()) {
            throw new CommitConflictException("Another writer changed the layout of " + attempt.tableName()
                    + " while it was being replaced. Nothing was changed; run it again.");
        }
        return updates;
    }

    private int formatVersion(TableDefinition definition) {
        return replaced == null
                ? TableProperties.FORMAT_VERSION.in(definition.properties())
                : TableProperties.FORMAT_VERSION
                        .withDefault(replaced.formatVersion())
                        .in(definition.properties());
    }

    private Schema schemaOf(TableDefinition definition) {
        AtomicInteger lastId = new AtomicInteger(replaced == null ? 0 : replaced.lastColumnId());
        List<Field> columns = Schemas.assignIds(withoutInitialDefaults(definition.columns()), lastId::incrementAndGet);
        List<Field> kept =
                replaced == null ? columns : keepIds(columns, replaced.schema().columns());
        Schema schema = new Schema(
                0,
                kept,
                definition.identifierColumns().stream()
                        .map(column -> FieldPath.require(kept, column).leaf().id())
                        .toList());
        if (formatVersion(definition) < 3 && Schemas.any(kept, field -> field.writeDefault() != null)) {
            throw new InvalidInputException(
                    "Column defaults need format version 3. Set the table property 'format-version' to '3'.");
        }
        return schema;
    }

    /** A new table has no rows that are older than its columns. */
    private static List<Field> withoutInitialDefaults(List<Field> fields) {
        return fields.stream()
                .map(field -> new Field(
                        0,
                        field.name(),
                        field.type()
                                .withChildren(
                                        withoutInitialDefaults(field.type().children())),
                        field.required(),
                        field.doc(),
                        null,
                        field.writeDefault()))
                .toList();
    }

    /** A column that keeps its name and type keeps its id, so that other branches still show its values. */
    private static List<Field> keepIds(List<Field> fresh, List<Field> old) {
        return fresh.stream()
                .map(field -> old.stream()
                        .filter(earlier ->
                                earlier.name().equals(field.name()) && isSameType(earlier.type(), field.type()))
                        .findFirst()
                        .map(earlier -> continuing(earlier, field))
                        .orElse(field))
                .toList();
    }

    /** The initial default belongs to the id: it is the value of old rows on other branches. */
    private static Field continuing(Field earlier, Field field) {
        List<Field> children = keepIds(field.type().children(), earlier.type().children());
        return new Field(
                earlier.id(),
                field.name(),
                field.type().withChildren(children),
                field.required(),
                field.doc(),
                earlier.initialDefault(),
                field.writeDefault());
    }

    private static boolean isSameType(Type old, Type fresh) {
        return old.kind() == Type.Kind.STRUCT
                ? fresh.kind() == Type.Kind.STRUCT
                : old.toString().equals(fresh.toString());
    }
}
