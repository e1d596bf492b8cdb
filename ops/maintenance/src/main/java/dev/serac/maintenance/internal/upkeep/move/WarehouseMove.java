package dev.serac.maintenance.internal.upkeep.move;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.CommitUnknownException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.maintenance.internal.upkeep.move.Relocation.Outside;
import dev.serac.tasks.internal.Job;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table or view of a copied or moved warehouse files of its own. Files that came along stay where they are, and those
 * that hold paths are written again beside them under new names. So nothing changes before the pointer does, and a run that was
 * killed leaves only orphans.
 *
 * @param warehouse from the warehouse's former folders, and its present one, to the present one
 * @param isOwn whether the warehouse may change a file or folder
 * @param spareFolder for a table that cannot stay where it is. It must be the same in each run.
 * @param repoint moves the catalog's pointer to a metadata file
 */
public record WarehouseMove(
        Job job, FolderMove warehouse, Predicate<String> isOwn, String spareFolder, Consumer<String> repoint) {

    /** @param copiedFiles those that were not in the warehouse's folder */
    public record Result(String location, int copiedFiles) {}

    /** Empty when it was the warehouse's own already. */
    public Optional<Result> table(String pointer) {
        return seenFrom(pointer).relocateTable(pointer);
    }

    /** Empty when it was the warehouse's own already. */
    public Optional<Result> view(String pointer) {
        return seenFrom(pointer).relocateView(pointer);
    }

    /** What did not come along with the folder is read where it was, like anything else outside it. */
    private WarehouseMove seenFrom(String pointer) {
        return !job.storage().exists(warehouse.apply(pointer)) && job.storage().exists(pointer)
                ? new WarehouseMove(job, new FolderMove(warehouse.to(), warehouse.to()), isOwn, spareFolder, repoint)
                : this;
    }

    private Optional<Result> relocateTable(String pointer) {
        String present = warehouse.apply(pointer);
        TableMetadata table = MetadataReader.read(job.storage().read(present), present);
        String mark = job.environment().newId().toString().substring(0, 8) + "-";
        Relocation kept = new Relocation(warehouse, warehouse, warehouse.to(), Outside.KEPT, "", mark);
        ReferencedFiles inventory = new ReferencedFiles(job, kept, table, table.snapshots());
        inventory.addStatistics(table);
        // Neither this table nor its original deletes files while gc.enabled is false, so they can go on sharing those.
        Stream<String> plain = inventory.plainFiles.keySet().stream()
                .filter(file -> table.get(TableProperties.GC_ENABLED) || isInside(file));
        List<String> places = Stream.concat(
                        foldersOf(table),
                        Stream.of(Stream.of(pointer), inventory.rewritable(), plain)
                                .flatMap(files -> files)
                                .map(this::placeOf))
                .distinct()
                .toList();
        if (places.stream().allMatch(this::isSettled)) {
            return Optional.empty();
        }
        List<String> foreign = places.stream()
                .filter(place -> !isOwn.test(warehouse.apply(place)))
                .toList();
        Optional<String> below = warehouse.within(table.location());
        Relocation relocation;
        if (foreign.isEmpty()) {
            relocation = kept;
        } else if (below.isPresent() && foreign.stream().noneMatch(this::isInside)) {
            relocation = new Relocation(warehouse, warehouse, warehouse.to(), Outside.GATHERED, below.get(), mark);
        } else {
            FolderMove away = new FolderMove(table.location(), spareFolder);
            relocation = new Relocation(warehouse, away, spareFolder, Outside.GATHERED, "", mark);
        }
        return Optional.of(rewrite(table, inventory, relocation));
    }

    private Optional<Result> relocateView(String pointer) {
        String present = warehouse.apply(pointer);
        ViewMetadata view = ViewMetadata.read(job.storage().read(present), present);
        String moved = warehouse.apply(view.location());
        String folder = isOwn.test(moved + "/metadata") ? moved : spareFolder;
        Map<String, String> properties = new LinkedHashMap<>(view.properties());
        properties.computeIfPresent("location", (name, old) -> folder);
        properties.computeIfPresent(
                TableProperties.METADATA_PATH.name(),
                (name, path) -> isOwn.test(warehouse.apply(path)) ? warehouse.apply(path) : null);
        String metadataPath = view.properties().getOrDefault(TableProperties.METADATA_PATH.name(), pointer);
        if (Stream.of(pointer, view.location(), metadataPath).allMatch(this::isSettled)) {
            return Optional.empty();
        }
        Map<String, @Nullable Object> tree = new LinkedHashMap<>(view.tree());
        tree.put("location", folder);
        tree.put("properties", properties);
        String file = Location.child(
                properties.getOrDefault(TableProperties.METADATA_PATH.name(), folder + "/metadata"),
                TableLocations.versionName(pointer, job.environment().newId(), false));
        job.storage().create(file, Json.write(tree).getBytes(UTF_8));
        repoint.accept(file);
        return Optional.of(new Result(folder, 0));
    }

    private boolean isInside(String location) {
        return warehouse.within(location).isPresent();
    }

    private boolean isSettled(String location) {
        return isOwn.test(location)
                && (!isInside(location) || new Aliases().areSame(location, warehouse.apply(location)));
    }

    /** A file is whose its folder is, unless it is a link. */
    private String placeOf(String file) {
        String present = warehouse.apply(file);
        return job.storage().isLocal(present)
                        && Files.isSymbolicLink(job.storage().localPath(present))
                ? file
                : file.substring(0, file.lastIndexOf('/') + 1);
    }

    private Result rewrite(TableMetadata table, ReferencedFiles inventory, Relocation relocation) {
        List<CopyFileTask> copies = copiesOf(inventory, relocation);
        // These stay after a failure, for the next run.
        new Relocator(job, relocation).run("Copying files", copies);
        Relocator relocator = new Relocator(job, relocation);
        try {
            relocator.rewrite(inventory, file -> false);
            repoint.accept(relocator.writeFirstVersion(table, table.fileLocation(), null));
        } catch (CommitUnknownException e) {
            throw e;
        } catch (RuntimeException e) {
            relocator.discard();
            throw e;
        }
        return new Result(relocation.copy().apply(table.location()), copies.size());
    }

    /** A file of the warehouse's folder that is nowhere stays missing, for {@code verify} to deal with once the table can be changed again. */
    private List<CopyFileTask> copiesOf(ReferencedFiles inventory, Relocation relocation) {
        Storage storage = job.storage();
        Map<String, CopyFileTask> copies = new LinkedHashMap<>();
        List<String> missing = new ArrayList<>();
        inventory.plainFiles.forEach((file, size) -> {
            job.progress().checkNotCancelled();
            String target = relocation.copied(file);
            if (target.equals(file) || isWhole(target, size)) {
                return;
            }
            String origin = relocation.origin(file);
            String from = !isWhole(origin, size) && isWhole(file, size) ? file : origin;
            if (from.equals(target)) {
                missing.add(target);
            } else {
                copies.put(target, new CopyFileTask(from, target, size));
            }
        });
        // What a copy that broke off has left of them.
        copies.keySet().stream().filter(storage::exists).forEach(storage::delete);
        if (!missing.isEmpty()) {
            job.environment()
                    .notices()
                    .accept("Files of " + job.name() + " are missing or cut short, " + missing.size()
                            + " in all, such as " + missing.get(0) + ". Check the table with serac verify.");
        }
        return List.copyOf(copies.values());
    }

    private boolean isWhole(String file, long recordedSize) {
        return job.storage().exists(file) && job.storage().size(file) >= recordedSize;
    }

    /** Where new files go. */
    private static Stream<String> foldersOf(TableMetadata table) {
        TableLocations locations = new TableLocations(table);
        return Stream.concat(
                Stream.of(table.location(), locations.dataFolder(), locations.metadataFolder()),
                Relocator.FOLDER_PROPERTIES.stream()
                        .filter(table.properties()::containsKey)
                        .map(name -> TableLocations.resolve(
                                table.location(),
                                requireNonNull(table.properties().get(name)))));
    }
}
