package dev.serac.maintenance.internal.upkeep.orphan;

import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.error.InvalidInputException;
import dev.serac.maintenance.RemoveOrphanFiles;
import dev.serac.maintenance.internal.upkeep.DeleteFailures;
import dev.serac.maintenance.internal.upkeep.Deleter;
import dev.serac.tasks.internal.FileReference;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.UnusedFileJoin;
import dev.serac.tasks.internal.json.Portable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the listed files that the table does not reach, and may delete them.
 *
 * @param mostNamed how many to give by location
 * @param deletesAtOnce 0 to delete nothing
 */
record Orphans(Aliases.Rules rules, RemoveOrphanFiles.PrefixMismatchMode mode, int mostNamed, int deletesAtOnce)
        implements UnusedFileJoin.Judge<Orphans.Found> {
    /** What some of the keys show. */
    static final class Found implements Portable {
        final List<String> named = new ArrayList<>();

        /** Files of any age that the table does not reach, and that the {@link FolderGuard} must see. */
        final List<String> signs = new ArrayList<>();

        long count;
        long bytes;
        /** How many that the table does not reach are older than its time in the folder. */
        long earlier;

        DeleteFailures failures = DeleteFailures.NONE;

        /** Why a file can be neither kept nor deleted. */
        @Nullable
        String doubt;
    }

    Found in(UnusedFileJoin unusedFileJoin) {
        Found all = new Found();
        unusedFileJoin.judge(this, deletesAtOnce == 0 ? Integer.MAX_VALUE : deletesAtOnce, part -> {
            part.named.stream().limit(mostNamed - all.named.size()).forEach(all.named::add);
            all.signs.addAll(part.signs);
            all.count += part.count;
            all.bytes += part.bytes;
            all.earlier += part.earlier;
            all.failures = all.failures.plus(part.failures);
            all.doubt = all.doubt != null ? all.doubt : part.doubt;
        });
        return all;
    }

    @Override
    public Found judge(Engine engine, Progress progress, UnusedFileJoin.Groups groups) {
        Found found = new Found();
        Aliases aliases = rules.aliases();
        Deleter deleter = new Deleter(engine, progress, deletesAtOnce);
        groups.forEach(namesakes -> {
            progress.checkNotCancelled();
            for (FileReference orphan : orphansAmong(namesakes, engine.storage(), aliases, found)) {
                found.count++;
                found.bytes += orphan.size();
                if (found.named.size() < mostNamed) {
                    found.named.add(orphan.location());
                }
                if (deletesAtOnce > 0) {
                    deleter.add(orphan.location());
                }
            }
        });
        found.failures = deleter.finish();
        return found;
    }

    private Collection<FileReference> orphansAmong(
            List<FileReference> namesakes, Storage storage, Aliases aliases, Found found) {
        // Nearly always, one file is listed under the very name by which the table reaches it.
        String first = namesakes.get(0).location();
        if (namesakes.stream().anyMatch(FileReference::isKept)
                && namesakes.stream().allMatch(mention -> mention.location().equals(first))) {
            return List.of();
        }
        List<String> reached = namesakes.stream()
                .filter(FileReference::isKept)
                .map(FileReference::location)
                .distinct()
                .toList();
        Set<Location> exactly = reached.stream().map(aliases::resolve).collect(Collectors.toSet());
        OrphanCandidates suspects = new OrphanCandidates(storage, aliases, mode);
        for (FileReference listed : namesakes) {
            Location resolved = aliases.resolve(listed.location());
            if (!exactly.contains(resolved)) {
                if (FolderGuard.isSign(listed.location())) {
                    found.signs.add(listed.location());
                }
                if (listed.kind() == FileReference.Kind.OLD) {
                    suspects.add(listed, resolved);
                } else if (listed.kind() == FileReference.Kind.EARLIER) {
                    found.earlier++;
                }
            }
        }
        try {
            reached.forEach(suspects::clearBy);
            return suspects.remaining();
        } catch (InvalidInputException mismatch) {
            found.doubt = found.doubt != null ? found.doubt : mismatch.getMessage();
            return List.of();
        }
    }
}
