package dev.serac.simulation;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** A folder under a fixed name, so that a seed gives the same locations on any machine. Its files have the simulated time, and are never synced. */
final class Disk implements Storage {
    static final String ROOT = "file:///serac-simulation";

    private final Storage local = new LocalStorage();
    private final Path folder;
    private final LongSupplier nowMs;

    Disk(Path folder, LongSupplier nowMs) {
        this.folder = folder;
        this.nowMs = nowMs;
    }

    @Override
    public byte[] read(String location) {
        return local.read(real(location));
    }

    @Override
    public byte[] read(String location, long offset, int length) {
        return local.read(real(location), offset, length);
    }

    @Override
    public long size(String location) {
        return local.size(real(location));
    }

    @Override
    public boolean exists(String location) {
        return local.exists(real(location));
    }

    @Override
    public void create(String location, byte[] content) {
        Path path = localPath(location);
        try {
            Files.createDirectories(path.getParent());
            Files.write(path, content, StandardOpenOption.CREATE_NEW);
            Files.setLastModifiedTime(path, FileTime.fromMillis(nowMs.getAsLong()));
        } catch (IOException e) {
            throw new StorageException("Cannot write " + location + ": " + e, e);
        }
    }

    @Override
    public void put(Path file, String location) {
        create(location, local.read(Location.of(file)));
        local.delete(Location.of(file));
    }

    @Override
    public String origin(String location) {
        return ROOT;
    }

    @Override
    public Path localPath(String location) {
        return local.localPath(real(location));
    }

    @Override
    public Path stagingFolder(String location) {
        return ScratchFolder.in(folder.resolve("staging")).path();
    }

    @Override
    public void delete(String location) {
        local.delete(real(location));
    }

    @Override
    public Stream<Listed> list(String location) {
        String real = real(location);
        return local.list(real)
                .map(file ->
                        new Listed(location + file.location().substring(real.length()), file.size(), file.modified()));
    }

    private String real(String location) {
        return location.startsWith(ROOT) ? Location.of(folder) + location.substring(ROOT.length()) : location;
    }
}
