package dev.serac.maintenance.internal.upkeep.expire;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.schema.Schema;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the partition specs and schemas that none of a table's snapshots needs. */
final class UnusedLayouts {
    private UnusedLayouts() {}

    static List<Update> removals(TableMetadata table, Job job) {
        Manifests reader = new Manifests(table, job.storage());
        Set<Integer> specs = new HashSet<>(Set.of(table.spec().id()));
        Map<String, ManifestFile> deleteManifests = new LinkedHashMap<>();
        job.environment()
                .map(List.copyOf(table.snapshots()), reader::of)
                .forEach(listed -> listed.forEach(manifest -> {
                    specs.add(manifest.specId());
                    if (manifest.holdsDeletes()) {
                        deleteManifests.putIfAbsent(manifest.path(), manifest);
                    }
                }));
        Set<Integer> fields = new TreeSet<>();
        specs.forEach(id -> table.spec(id).fields().forEach(field -> fields.addAll(field.sourceIds())));
        job.environment()
                .map(
                        List.copyOf(deleteManifests.values()),
                        manifest -> reader.entries(manifest, Manifests.NO_STATISTICS, ManifestEntry::isLive))
                .forEach(entries -> entries.forEach(
                        entry -> fields.addAll(entry.file().scope().equalityIds())));

        Set<Integer> unusedSpecs = new TreeSet<>(table.specs().keySet());
        unusedSpecs.removeAll(specs);
        Set<Integer> unusedSchemas = new TreeSet<>(table.schemas().keySet());
        unusedSchemas.removeAll(neededSchemas(table, fields));
        List<Update> updates = new ArrayList<>();
        if (!unusedSpecs.isEmpty()) {
            updates.add(new Update.RemoveSpecs(unusedSpecs));
        }
        if (!unusedSchemas.isEmpty()) {
            updates.add(new Update.RemoveSchemas(unusedSchemas));
        }
        return updates;
    }

    /** A dropped column's type is known only from an old schema, and equality deletes and old partitions still need it. */
    private static Set<Integer> neededSchemas(TableMetadata table, Set<Integer> fields) {
        Set<Integer> needed = new HashSet<>(Set.of(table.schema().id()));
        table.snapshots()
                .forEach(snapshot -> needed.add(table.schemaOf(snapshot).id()));
        for (int field : fields) {
            if (table.schema().field(field).isEmpty()) {
                table.schemas().values().stream()
                        .filter(schema -> schema.field(field).isPresent())
                        .mapToInt(Schema::id)
                        .max()
                        .ifPresent(needed::add);
            }
        }
        return needed;
    }
}
