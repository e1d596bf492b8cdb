package dev.serac.spark.internal.isolated;

import dev.serac.tasks.internal.FileReference;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** Packs mentions into chunks of bytes, by the part that their key belongs to. */
final class Chunks {
    private static final int MOST_HELD = 16 << 20;

    private final int parts;
    private final ObjIntConsumer<byte[]> sink;
    private final Map<Integer, ByteArrayOutputStream> open = new HashMap<>();
    private long held;

    Chunks(int parts, ObjIntConsumer<byte[]> sink) {
        this.parts = parts;
        this.sink = sink;
    }

    static void read(byte[] chunk, Consumer<FileReference> mentions) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(chunk))) {
            while (in.available() > 0) {
                mentions.accept(FileReference.read(in));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void add(FileReference mention) {
        // A text's hash is the same in every JVM.
        ByteArrayOutputStream chunk = open.computeIfAbsent(
                Math.floorMod(mention.key().hashCode(), parts), part -> new ByteArrayOutputStream());
        held -= chunk.size();
        try {
            mention.write(new DataOutputStream(chunk));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        held += chunk.size();
        if (held > MOST_HELD) {
            flush();
        }
    }

    void flush() {
        open.forEach((part, chunk) -> sink.accept(chunk.toByteArray(), part));
        open.clear();
        held = 0;
    }
}
