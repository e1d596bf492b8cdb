package dev.serac.maintenance.internal.upkeep.move;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.value.Names;
import dev.serac.maintenance.RewriteTablePath;
import dev.serac.maintenance.internal.upkeep.Preconditions;
import dev.serac.tasks.internal.Job;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages the files that hold paths, and plans the copying for another tool. */
public final class PathRewrite implements RewriteTablePath {
    private final Job job;
    private final String sourcePrefix;
    private final String targetPrefix;
    private @Nullable String startVersion;
    private @Nullable String endVersion;
    private @Nullable String stagingLocation;
    private boolean createFileList = true;

    public PathRewrite(Job job, String source, String target) {
        if (source.isBlank() || target.isBlank()) {
            throw new InvalidInputException("'source_prefix' and 'target_prefix' cannot be empty.");
        }
        this.job = job;
        this.sourcePrefix = Location.withoutTrailingSlash(source);
        this.targetPrefix = target.startsWith("/") ? Location.withoutTrailingSlash(target) : Location.fromUser(target);
        if (sourcePrefix.equals(targetPrefix)) {
            throw new InvalidInputException(
                    "'source_prefix' and 'target_prefix' are both " + sourcePrefix + ". Give another target.");
        }
    }

    @Override
    public RewriteTablePath startVersion(String metadataFile) {
        startVersion = metadataFile;
        return this;
    }

    @Override
    public RewriteTablePath endVersion(String metadataFile) {
        endVersion = metadataFile;
        return this;
    }

    @Override
    public RewriteTablePath stagingLocation(String folder) {
        stagingLocation = Location.fromUser(folder);
        return this;
    }

    @Override
    public RewriteTablePath createFileList(boolean create) {
        createFileList = create;
        return this;
    }

    @Override
    public Result execute() {
        Preconditions.outsideTransaction(job, "rewrite_table_path");
        TableMetadata table = job.load();
        Relocation relocation = relocationOf(table);
        List<String> history = Stream.concat(
                        table.metadataLog().stream().map(TableMetadata.MetadataLogEntry::location),
                        Stream.ofNullable(table.fileLocation()))
                .toList();
        int first = startVersion == null ? 0 : indexOf(startVersion, history) + 1;
        int last = endVersion == null ? history.size() - 1 : indexOf(endVersion, history);
        if (first > last + 1) {
            throw new InvalidInputException(
                    "'start_version' " + startVersion + " comes after 'end_version' " + endVersion + ".");
        }
        TableMetadata end = read(history.get(last));
        TableMetadata start = first == 0 ? null : read(history.get(first - 1));
        Map<Boolean, List<Snapshot>> wasCopied = end.snapshots().stream()
                .collect(Collectors.partitioningBy(snapshot ->
                        start != null && start.findSnapshot(snapshot.id()).isPresent()));
        ReferencedFiles copied = new ReferencedFiles(job, relocation, end, requireNonNull(wasCopied.get(true)));
        Optional.ofNullable(start).ifPresent(copied::addStatistics);
        ReferencedFiles fresh = new ReferencedFiles(job, relocation, end, requireNonNull(wasCopied.get(false)));
        fresh.addStatistics(end);
        // The log outlives its files when an engine deletes old metadata, and nothing needs those.
        List<String> versions = history.subList(first, last + 1).stream()
                .filter(file -> file.equals(history.get(last))
                        || (relocation.covers(file) && job.storage().exists(file)))
                .toList();
        Stream.of(fresh.plainFiles.keySet().stream(), fresh.rewritable(), versions.stream())
                .flatMap(files -> files)
                .forEach(relocation::copied);

        Relocator relocator = new Relocator(job, relocation);
        try {
            relocator.rewrite(fresh, file -> copied.has(file) && isAtTarget(relocation.rewritten(file)));
            versions.forEach(file -> relocator.writeVersion(relocator.relocated(read(file)), relocation.staged(file)));
            Predicate<String> isNew = file -> !copied.has(file);
            return new Result(
                    Location.fileName(history.get(last)),
                    createFileList
                            ? writeFileList(
                                    relocation,
                                    fresh.plainFiles.keySet().stream().filter(isNew),
                                    Stream.concat(fresh.rewritable().filter(isNew), versions.stream()))
                            : null,
                    (int) fresh.manifests.stream().filter(isNew).count(),
                    (int) fresh.positionDeletes.keySet().stream().filter(isNew).count());
        } catch (RuntimeException e) {
            relocator.discard();
            throw e;
        }
    }

    private Relocation relocationOf(TableMetadata table) {
        String staging = stagingLocation != null
                ? stagingLocation
                : new TableLocations(table)
                        .metadataFile("copy-table-staging-" + job.environment().newId());
        Relocation relocation = new Relocation(
                FolderMove.NONE,
                new FolderMove(sourcePrefix, targetPrefix),
                staging,
                Relocation.Outside.REFUSED,
                "",
                "");
        relocation.copied(table.location());
        Relocator.requireEmpty(job.storage(), staging, "staging_location");
        return relocation;
    }

    /** A target that cannot be reached from here does no harm: the file is then rewritten again, to learn its size. */
    private boolean isAtTarget(String location) {
        try {
            return job.storage().exists(location);
        } catch (StorageException | UnsupportedFeatureException unreachable) {
            return false;
        }
    }

    private TableMetadata read(String metadataFile) {
        return MetadataReader.read(job.storage().read(metadataFile), metadataFile);
    }

    private static int indexOf(String version, List<String> history) {
        List<String> names = history.stream().map(Location::fileName).toList();
        int index = names.lastIndexOf(Location.fileName(version));
        if (index < 0) {
            throw Names.unknown(ErrorCode.PATH_NOT_FOUND, "metadata file", version, names);
        }
        return index;
    }

    /** Metadata comes last, so that a copy in this order never names a file that is yet to come. */
    private String writeFileList(Relocation relocation, Stream<String> plain, Stream<String> rewritten) {
        String location = Location.child(relocation.staging(), "file-list");
        try (ScratchFolder folder = new ScratchFolder(job.storage().stagingFolder(relocation.staging()))) {
            Stream<String> lines = Stream.concat(
                    plain.map(file -> cell(file) + "," + cell(relocation.copied(file))),
                    rewritten.map(file -> cell(relocation.staged(file)) + "," + cell(relocation.rewritten(file))));
            Path local = folder.path().resolve("file-list");
            try (Writer out = Files.newBufferedWriter(local)) {
                for (Iterator<String> line = lines.iterator(); line.hasNext(); ) {
                    out.append(line.next()).append('\n');
                }
            }
            job.storage().put(local, location);
            return location;
        } catch (IOException e) {
            throw new StorageException("Cannot write " + location + ": " + e + ".", e);
        }
    }

    private static String cell(String text) {
        return text.chars().anyMatch(character -> ",\"\r\n".indexOf(character) >= 0)
                ? '"' + text.replace("\"", "\"\"") + '"'
                : text;
    }
}
