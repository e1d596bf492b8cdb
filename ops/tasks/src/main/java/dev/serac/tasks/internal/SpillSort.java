package dev.serac.tasks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.error.StorageException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Sorts any number of items in bounded memory. It touches the disk only when they do not fit. Not thread-safe. */
public final class SpillSort<T> implements AutoCloseable {
    private static final int MOST_OPEN_RUNS = 128;

    public interface Writer<T> {
        void write(T item, DataOutput out) throws IOException;
    }

    public interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    /** @param weight about how many bytes of memory an item takes */
    public record Form<T>(Comparator<T> order, ToLongFunction<T> weight, Writer<T> writer, Reader<T> reader) {}

    /** Where a sort may spill, and how many bytes it holds before that. */
    public record Room(Path folder, long bytes) {
        public static Room in(Path folder) {
            return new Room(folder, 32 << 20);
        }
    }

    private record Head<T>(T item, int run, DataInputStream rest) {}

    private final Form<T> form;
    private final Room room;
    private final List<T> held = new ArrayList<>();
    private final List<Path> runs = new ArrayList<>();
    private @Nullable ScratchFolder scratch;
    private long weight;
    private int written;

    public SpillSort(Form<T> form, Room room) {
        this.form = form;
        this.room = room;
    }

    public void add(T item) {
        held.add(item);
        weight += form.weight().applyAsLong(item);
        if (weight > room.bytes()) {
            runs.add(write(this::drainHeld));
        }
    }

    /** Hands over all items in order. Equal ones keep the order in which they came. */
    public void forEach(Consumer<T> sink) {
        if (runs.isEmpty()) {
            held.sort(form.order());
            held.forEach(sink);
            return;
        }
        if (!held.isEmpty()) {
            runs.add(write(this::drainHeld));
        }
        while (runs.size() > MOST_OPEN_RUNS) {
            List<Path> longer =
                    Batches.of(runs, MOST_OPEN_RUNS).stream().map(this::joined).toList();
            runs.clear();
            runs.addAll(longer);
        }
        merge(runs, sink);
    }

    @Override
    public void close() {
        Optional.ofNullable(scratch).ifPresent(ScratchFolder::close);
    }

    public static void writeText(DataOutput out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    public static String readText(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes.length == 0 ? "" : new String(bytes, UTF_8);
    }

    private void drainHeld(Consumer<T> sink) {
        held.sort(form.order());
        held.forEach(sink);
        held.clear();
        weight = 0;
    }

    private Path write(Consumer<Consumer<T>> source) {
        if (scratch == null) {
            scratch = ScratchFolder.in(room.folder());
        }
        Path run = scratch.path().resolve("run-" + written++);
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(run), 1 << 16))) {
            source.accept(item -> {
                try {
                    out.writeBoolean(true);
                    form.writer().write(item, out);
                } catch (IOException e) {
                    throw failure(e);
                }
            });
            out.writeBoolean(false);
        } catch (IOException e) {
            throw failure(e);
        }
        return run;
    }

    private Path joined(List<Path> shorter) {
        Path run = write(out -> merge(shorter, out));
        try {
            for (Path each : shorter) {
                Files.delete(each);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return run;
    }

    private void merge(List<Path> sorted, Consumer<T> sink) {
        PriorityQueue<Head<T>> heads = new PriorityQueue<>(
                Comparator.<Head<T>, T>comparing(Head::item, form.order()).thenComparingInt(Head::run));
        List<DataInputStream> open = new ArrayList<>();
        try {
            try {
                for (Path run : sorted) {
                    open.add(new DataInputStream(new BufferedInputStream(Files.newInputStream(run), 1 << 16)));
                    advance(open.size() - 1, open.get(open.size() - 1), heads);
                }
                for (Head<T> head = heads.poll(); head != null; head = heads.poll()) {
                    sink.accept(head.item());
                    advance(head.run(), head.rest(), heads);
                }
            } finally {
                for (DataInputStream in : open) {
                    in.close();
                }
            }

        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void advance(int run, DataInputStream in, PriorityQueue<Head<T>> heads) throws IOException {
        if (in.readBoolean()) {
            heads.add(new Head<>(form.reader().read(in), run, in));
        }
    }

    private StorageException failure(IOException e) {
        return new StorageException(
                "Cannot sort the table's files in " + room.folder() + ": " + e.getMessage()
                        + ". Choose another folder with --temp-dir.",
                e);
    }
}
