package dev.serac.maintenance.internal.upkeep;

import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.write.TableWriter;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes rows as one file at a given location, outside any table's data. */
public final class StandaloneFile {
    private static final long NO_SIZE_LIMIT = 1L << 50;

    private StandaloneFile() {}

    /** An empty table in the workspace's scratch folder, for the engine, which reads and writes only on behalf of one. */
    public static TableMetadata standIn(Workspace workspace, FileFormat format) {
        return new Commit(
                        List.of(),
                        List.of(
                                new Update.UpgradeFormatVersion(2),
                                new Update.SetLocation(Location.of(workspace.newScratchPath("table"))),
                                new Update.AddSchema(Schema.of()),
                                new Update.SetCurrentSchema(0),
                                new Update.AddSpec(new PartitionSpec(0, List.of())),
                                new Update.SetDefaultSpec(0),
                                new Update.SetProperties(
                                        Map.of(TableProperties.WRITE_FORMAT.name(), format.extension()))))
                .applyTo(null, 0);
    }

    /**
     * Gives the file's size.
     *
     * @param workspace a serial one, so that the rows keep their order
     * @param query gives at least one row
     */
    public static long write(
            Workspace workspace,
            FileFormat format,
            FileContent content,
            List<Field> columns,
            String query,
            String location) {
        WriteSpec spec = new WriteSpec(
                standIn(workspace, format), content, columns, 0, List.of(), null, NO_SIZE_LIMIT, List.of());
        List<ContentFile> files = new TableWriter(workspace.over(new LocalStorage()), spec)
                .writePartition(new Partition(0, List.of()), query);
        if (files.size() != 1) {
            throw new IllegalStateException(files.size() + " files were written for " + location);
        }
        copy(new LocalStorage(), files.get(0).path(), workspace.engine().storage(), location);
        return files.get(0).sizeInBytes();
    }

    /** The location gets all of the file or none of it. */
    public static void copy(Storage storage, String from, String location) {
        copy(storage, from, storage, location);
    }

    private static void copy(Storage source, String from, Storage target, String location) {
        try (ScratchFolder staging =
                new ScratchFolder(target.stagingFolder(location.substring(0, location.lastIndexOf('/'))))) {
            Path copy = staging.path().resolve("copy");
            LocalCopy.copy(source, from, copy);
            target.put(copy, location);
        }
    }
}
