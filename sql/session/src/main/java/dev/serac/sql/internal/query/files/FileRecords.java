package dev.serac.sql.internal.query.files;

import dev.serac.dialect.internal.function.encoding.RecordFormat;
import dev.serac.engine.internal.Workspace;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The records of text files, with one file open at a time. */
final class FileRecords implements Iterator<String>, AutoCloseable {
    private final Workspace workspace;
    private final List<Path> files;
    private final Charset charset;
    private final RecordFormat format;
    private final boolean skipsFirst;

    private int file = -1;
    private InputStream open = InputStream.nullInputStream();
    private Iterator<String> lines = Collections.emptyIterator();
    private @Nullable String ahead;

    /** @param skipsFirst whether the first record of each file is left out */
    FileRecords(Workspace workspace, List<Path> files, Charset charset, RecordFormat format, boolean skipsFirst) {
        this.workspace = workspace;
        this.files = files;
        this.charset = charset;
        this.format = format;
        this.skipsFirst = skipsFirst;
    }

    /** The position of the file that the last record was in. */
    int file() {
        return file;
    }

    @Override
    public boolean hasNext() {
        workspace.checkNotCancelled();
        try {
            ahead = ahead == null ? format.next(lines) : ahead;
            while (ahead == null && file + 1 < files.size()) {
                start(files.get(++file));
                ahead = format.next(lines);
            }
        } catch (IOException | UncheckedIOException e) {
            throw failure(e);
        }
        return ahead != null;
    }

    @Override
    public String next() {
        String record = hasNext() ? ahead : null;
        if (record == null) {
            throw new NoSuchElementException();
        }
        ahead = null;
        return record;
    }

    @Override
    public void close() {
        try {
            open.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void start(Path path) throws IOException {
        if (path.toString().matches("(?s).*\\.(bz2|deflate|lz4|snappy|zst|zstd)")) {
            throw new UnsupportedFeatureException("Serac does not support the compression of " + path.getFileName()
                    + " here, only gzip. read_csv and read_json also take zstd.");
        }
        open.close();
        open = Files.newInputStream(path);
        open = path.toString().endsWith(".gz") ? new GZIPInputStream(open) : open;
        BufferedReader reader = new BufferedReader(new InputStreamReader(open, charset));
        reader.mark(1);
        if (reader.read() != '\uFEFF') {
            reader.reset();
        }
        lines = reader.lines().iterator();
        if (skipsFirst) {
            format.next(lines);
        }
    }

    private StorageException failure(Exception cause) {
        return new StorageException("Cannot read " + files.get(file) + ": " + cause.getMessage() + ".", cause);
    }
}
