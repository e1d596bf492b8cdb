package dev.serac.spark.internal.host;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.stream.LongStream;
import scala.Tuple2;

/** Holds a source's chunks on disk, since it pushes them and Spark pulls. */
final class ChunkSpool implements AutoCloseable {
    private final FileChannel file;
    private final DataOutputStream out;
    private long count;

    ChunkSpool(Path folder) throws IOException {
        this.file = FileChannel.open(
                Files.createTempFile(folder, "serac-chunks-", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        this.out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }

    void add(byte[] chunk, int part) {
        try {
            out.writeInt(part);
            out.writeInt(chunk.length);
            out.write(chunk);
            count++;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Iterator<Tuple2<Integer, byte[]>> chunks() throws IOException {
        out.flush();
        DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
        return LongStream.range(0, count).mapToObj(i -> next(in)).iterator();
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Tuple2<Integer, byte[]> next(DataInputStream in) {
        try {
            int part = in.readInt();
            byte[] chunk = new byte[in.readInt()];
            in.readFully(chunk);
            return new Tuple2<>(part, chunk);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
