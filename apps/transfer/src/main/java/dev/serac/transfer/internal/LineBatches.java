package dev.serac.transfer.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.serac.core.internal.Environment;
import dev.serac.error.CancelledException;
import dev.serac.transfer.internal.file.InputBytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Gathers the lines of a stream on a thread of its own, since a read cannot be given a time limit. It holds at most one batch. */
final class LineBatches {
    /** Whole lines. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Batch(byte[] bytes, int lines) {
        boolean hasContent() {
            return !new String(bytes, ISO_8859_1).trim().isEmpty();
        }
    }

    private static final int MOST_BYTES = 32 << 20;

    private final int mostLines;
    private final Duration interval;
    private final ByteArrayOutputStream gathered = new ByteArrayOutputStream();
    private int lines;
    private long deadline;
    private boolean stopped;
    private boolean ended;
    private @Nullable IOException failure;

    LineBatches(int mostLines, Duration interval) {
        this.mostLines = mostLines;
        this.interval = interval;
    }

    void startReading(InputStream stream) {
        Environment.ownThread("serac-follow").execute(() -> read(stream));
    }

    /** Null at the end. */
    synchronized @Nullable Batch next() throws IOException {
        while (!ended && !isFull() && (lines == 0 || deadline - System.nanoTime() > 0)) {
            pause(lines == 0 ? 0 : Math.max(1, (deadline - System.nanoTime()) / 1_000_000));
        }
        if (lines == 0 && failure != null) {
            throw failure;
        }
        Batch batch = lines == 0 ? null : new Batch(gathered.toByteArray(), lines);
        gathered.reset();
        lines = 0;
        notifyAll();
        return batch;
    }

    synchronized void stop() {
        stopped = true;
        end(null);
    }

    private void read(InputStream stream) {
        try {
            InputStream in = InputBytes.unzipped(stream);
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            byte[] buffer = new byte[1 << 16];
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                for (int start = 0, at = 0; at < read; at++) {
                    if (buffer[at] == '\n' || at == read - 1) {
                        line.write(buffer, start, at + 1 - start);
                        start = at + 1;
                    }
                    if (buffer[at] == '\n' && !add(line)) {
                        return;
                    }
                }
                if (line.size() > MOST_BYTES) {
                    throw new IOException(
                            "a line is longer than " + (MOST_BYTES >> 20) + " MB, and --follow takes JSON Lines");
                }
            }
            if (line.size() > 0) {
                add(line);
            }
            end(null);
        } catch (IOException e) {
            end(e);
        }
    }

    /** False once it is stopped. */
    private synchronized boolean add(ByteArrayOutputStream line) throws IOException {
        while (isFull() && !stopped) {
            pause(0);
        }
        if (stopped) {
            return false;
        }
        line.writeTo(gathered);
        line.reset();
        if (lines++ == 0) {
            deadline = System.nanoTime() + interval.toNanos();
        }
        if (lines == 1 || isFull()) {
            notifyAll();
        }
        return true;
    }

    private synchronized void end(@Nullable IOException cause) {
        ended = true;
        failure = cause;
        notifyAll();
    }

    private boolean isFull() {
        return lines >= mostLines || gathered.size() >= MOST_BYTES;
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private synchronized void pause(long millis) {
        try {
            wait(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException();
        }
    }
}
