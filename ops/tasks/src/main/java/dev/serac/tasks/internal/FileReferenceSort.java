package dev.serac.tasks.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Brings the mentions of each key together, on disk when they do not fit in memory. Not thread-safe. */
public final class FileReferenceSort implements UnusedFileJoin.Groups, AutoCloseable {
    /** Any order will do, and names are slow to compare, since many start alike. */
    private static final SpillSort.Form<FileReference> FORM = new SpillSort.Form<>(
            (one, other) -> one.key().hashCode() != other.key().hashCode()
                    ? Integer.compare(one.key().hashCode(), other.key().hashCode())
                    : one.key().compareTo(other.key()),
            mention -> 130L + mention.key().length() + mention.location().length(),
            FileReference::write,
            FileReference::read);

    private final SpillSort<FileReference> sort;

    public FileReferenceSort(Path tempFolder) {
        this.sort = new SpillSort<>(FORM, SpillSort.Room.in(tempFolder));
    }

    public void add(FileReference mention) {
        sort.add(mention);
    }

    @Override
    public void forEach(Consumer<List<FileReference>> sink) {
        List<FileReference> group = new ArrayList<>();
        Runnable flush = () -> {
            if (!group.stream().allMatch(FileReference::isKept)) {
                sink.accept(List.copyOf(group));
            }
            group.clear();
        };
        sort.forEach(mention -> {
            if (!group.isEmpty() && !group.get(0).key().equals(mention.key())) {
                flush.run();
            }
            group.add(mention);
        });
        flush.run();
    }

    @Override
    public void close() {
        sort.close();
    }
}
