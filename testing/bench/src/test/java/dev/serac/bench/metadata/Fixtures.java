package dev.serac.bench.metadata;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;

/** The tables that every contender reads. Their names hold their sizes, so that a kept folder can serve any settings. */
final class Fixtures {
    static final String WIDE = "files_" + Sizes.FILES;
    static final String LONG = "snapshots_" + Sizes.SNAPSHOTS;

    private static final int FILES_PER_MANIFEST = 5000;

    private Fixtures() {}

    static void ensure(Path folder) {
        SeracContender serac = new SeracContender(folder);
        if (Sizes.WORKS.contains("load") && isMissing(serac, LONG)) {
            writeLong(serac);
        }
        if (Sizes.WORKS.contains("plan") && isMissing(serac, WIDE)) {
            writeWide(new IcebergContender(folder));
        }
    }

    private static boolean isMissing(SeracContender serac, String table) {
        return serac.committer.find(SeracContender.nameOf(table)).isEmpty();
    }

    /** The peer writes the manifests, so nothing in them is suited to Serac. */
    private static void writeWide(IcebergContender iceberg) {
        iceberg.create(WIDE);
        Table table = iceberg.table(WIDE);
        for (int first = 0; first < Sizes.FILES; first += FILES_PER_MANIFEST) {
            AppendFiles append = table.newFastAppend();
            for (int file = first; file < Math.min(Sizes.FILES, first + FILES_PER_MANIFEST); file++) {
                append.appendFile(IcebergContender.dataFile(table.spec(), file));
            }
            append.commit();
        }
    }

    /** Real commits would write gigabytes of metadata files, so one real snapshot is repeated under other ids and totals. */
    private static void writeLong(SeracContender serac) {
        String seed = LONG + "_seed";
        serac.create(seed);
        serac.appender(seed).accept(0);
        TableMetadata table = serac.committer.load(SeracContender.nameOf(seed));
        SplittableRandom random = new SplittableRandom(1);
        while (table.snapshots().size() < Sizes.SNAPSHOTS) {
            Snapshot next = after(table.currentSnapshot().orElseThrow(), random);
            table = new Commit(
                            List.of(),
                            List.of(
                                    new Update.AddSnapshot(next),
                                    new Update.SetRef(SnapshotRef.MAIN, SnapshotRef.branch(next.id()))))
                    .applyTo(table, next.timestampMs());
        }
        String file = new TableLocations(table).nextVersionFile(null, UUID.randomUUID());
        serac.storage.create(file, MetadataWriter.toBytes(table));
        TableName name = SeracContender.nameOf(LONG);
        serac.committer.catalog().registerTable(name, file);
    }

    private static Snapshot after(Snapshot parent, SplittableRandom random) {
        Map<String, String> summary = new LinkedHashMap<>(parent.summary());
        for (String count : List.of("records", "files-size", "data-files")) {
            long added = count.equals("data-files") ? 1 : random.nextLong(1_000_000);
            summary.put("added-" + count, String.valueOf(added));
            summary.compute("total-" + count, (name, total) -> String.valueOf(Long.parseLong(total) + added));
        }
        return new Snapshot(
                random.nextLong(Long.MAX_VALUE),
                parent.id(),
                parent.sequenceNumber() + 1,
                parent.timestampMs() + 1,
                parent.manifestList(),
                List.of(),
                summary,
                parent.schemaId(),
                null,
                Map.of());
    }
}
