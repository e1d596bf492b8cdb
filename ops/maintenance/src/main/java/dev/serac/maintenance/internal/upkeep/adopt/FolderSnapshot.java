package dev.serac.maintenance.internal.upkeep.adopt;

import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.core.internal.owner.FolderLease;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.maintenance.SnapshotTable;
import dev.serac.maintenance.internal.upkeep.Preconditions;
import dev.serac.schema.Field;
import dev.serac.schema.Term;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Creates the job's table with the columns and partitions of a folder, and with its files, in one commit. */
public final class FolderSnapshot implements SnapshotTable {
    private final Job job;
    private final String format;
    private final String source;
    private final Map<String, String> properties = new LinkedHashMap<>();
    private @Nullable String location;
    private int parallelism = Integer.MAX_VALUE;
    private boolean ignoreMissing;

    /** @param source a folder, or one file */
    public FolderSnapshot(Job job, String format, String source) {
        this.job = job;
        this.format = format;
        this.source = source;
    }

    @Override
    public SnapshotTable location(String folder) {
        location = folder;
        return this;
    }

    @Override
    public SnapshotTable properties(Map<String, String> more) {
        properties.putAll(more);
        return this;
    }

    @Override
    public SnapshotTable parallelism(int files) {
        parallelism = Preconditions.positive("parallelism", files);
        return this;
    }

    @Override
    public SnapshotTable ignoreMissingFiles(boolean ignore) {
        ignoreMissing = ignore;
        return this;
    }

    @Override
    public Result execute() {
        Preconditions.nameIsFree(job, job.name());
        TableProperties.check(properties);
        if (TableProperties.GC_ENABLED.find(properties).orElse(false)) {
            throw new InvalidInputException(
                    "A snapshot shares its files with the source, so gc.enabled starts as false. Set it afterwards, once nothing else uses them.");
        }
        return FolderLease.whileTaking(
                job.tables().catalog().directory(),
                job.environment(),
                job.name(),
                List.of(Location.fromUser(source)),
                this::create);
    }

    private Result create(FolderLease lease) {
        HiveFolder folder = HiveFolder.list(job, format, source);
        FolderImport adoption = new FolderImport(job, folder, parallelism, ignoreMissing);
        Map<String, String> all = new LinkedHashMap<>(properties);
        all.put(TableProperties.GC_ENABLED.name(), "false");
        all.put("snapshot", "true");
        TableDefinition definition = new TableDefinition(
                columnsOf(folder, adoption),
                List.of(),
                folder.keys().stream().map(Term::identity).toList(),
                List.of(),
                all,
                location);
        TableCreation creation =
                new TableCreation(job.tables().catalog(), job.name(), definition, null, job.environment());
        refuseOverlap(creation.preview(), folder);
        FolderImport.Described described = adoption.describe(creation.preview());
        Change mapping = (base, attempt) -> {
            lease.requireHeld();
            return described.mappingUpdate(base);
        };
        job.tables().apply(job.name(), null, List.of(creation, mapping, described.append()));
        return new Result(described.files().size());
    }

    private static void refuseOverlap(TableMetadata table, HiveFolder folder) {
        Aliases aliases = new Aliases();
        TableLocations locations = new TableLocations(table);
        for (String own : List.of(table.location(), locations.dataFolder(), locations.metadataFolder())) {
            if (aliases.isWithin(own, folder.location()) || aliases.isWithin(folder.location(), own)) {
                throw new InvalidInputException("The new table's folder " + own + " overlaps the source "
                        + folder.location() + ", whose files would mix with its own. Give another 'location'.");
            }
        }
    }

    /** Every column of any file, and then the partition columns that the files lack. */
    private static List<Field> columnsOf(HiveFolder folder, FolderImport adoption) {
        List<Field> columns = new ArrayList<>();
        adoption.schemas().keySet().forEach(schema -> unite(columns, schema));
        for (int i = 0; i < folder.keys().size(); i++) {
            int key = i;
            if (columns.stream()
                    .noneMatch(column ->
                            column.name().equalsIgnoreCase(folder.keys().get(key)))) {
                columns.add(Field.optional(
                        folder.keys().get(key),
                        HiveValues.inferType(folder.files().stream()
                                .map(file -> file.values().get(key))
                                .collect(Collectors.toSet()))));
            }
        }
        return columns;
    }

    private static void unite(List<Field> columns, List<Field> more) {
        for (Field field : more) {
            OptionalInt known = IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).name().equalsIgnoreCase(field.name()))
                    .findFirst();
            if (known.isPresent()) {
                Field column = columns.get(known.getAsInt());
                columns.set(known.getAsInt(), column.withType(wider(column.type(), field.type())));
            } else {
                columns.add(Field.optional(field.name(), wider(Types.UNKNOWN, field.type())));
            }
        }
    }

    /** Of two types that do not agree the first stays, and the check of the other's file then names it. */
    private static Type wider(Type known, Type other) {
        if (other.isNested() && (known.kind() == other.kind() || known.kind() == Type.Kind.UNKNOWN)) {
            List<Field> children = new ArrayList<>(known.children());
            unite(children, other.children());
            if (other.kind() == Type.Kind.MAP) {
                children.set(0, children.get(0).withRequired(true));
            }
            return other.withChildren(children);
        }
        return Schemas.canPromote(known, other, 2) ? other : known;
    }
}
