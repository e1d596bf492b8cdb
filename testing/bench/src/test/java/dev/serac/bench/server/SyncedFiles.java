package dev.serac.bench.server;

import dev.serac.core.internal.storage.LocalStorage;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Local files for Apache Iceberg, as durable as Serac's: a file and its folder are synced when it is closed. */
public final class SyncedFiles implements FileIO {
    private static final long serialVersionUID = 1L;

    private Map<String, String> properties = Map.of();

    @Override
    public void initialize(Map<String, String> given) {
        properties = Map.copyOf(given);
    }

    @Override
    public InputFile newInputFile(String location) {
        return org.apache.iceberg.Files.localInput(pathOf(location).toFile());
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new OutputFile() {
            @Override
            public PositionOutputStream create() {
                return new SyncedStream(pathOf(location));
            }

            @Override
            public PositionOutputStream createOrOverwrite() {
                return create();
            }

            @Override
            public String location() {
                return location;
            }

            @Override
            public InputFile toInputFile() {
                return newInputFile(location);
            }
        };
    }

    @Override
    public void deleteFile(String location) {
        pathOf(location).toFile().delete();
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    private static Path pathOf(String location) {
        return Path.of(location.replaceFirst("^file:", ""));
    }

    private static final class SyncedStream extends PositionOutputStream {
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();
        private final Path path;
        private boolean closed;

        SyncedStream(Path path) {
            this.path = path;
        }

        @Override
        public long getPos() {
            return content.size();
        }

        @Override
        public void write(int value) {
            content.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            content.write(bytes, offset, length);
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                new LocalStorage().create(path.toString(), content.toByteArray());
            }
        }
    }
}
