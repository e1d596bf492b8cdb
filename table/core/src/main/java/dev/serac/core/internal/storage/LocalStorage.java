package dev.serac.core.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.Environment;
import dev.serac.error.DamagedFileException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Files on this machine, as {@code file:} locations or plain paths. Files and their folders are synced as they are made. */
public final class LocalStorage implements Storage {
    private static final boolean WINDOWS = File.separatorChar == '\\';

    /** They only wait for the disk, and end when idle. When all are busy, the caller syncs its own file. */
    private static final class Syncers {
        static final Executor THREADS = new ThreadPoolExecutor(
                0,
                8,
                5,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                Environment.daemons("serac-sync"),
                new ThreadPoolExecutor.CallerRunsPolicy());
    }

    private interface Action<T> {
        T on(Path path) throws IOException;
    }

    @Override
    public byte[] read(String location) {
        return attempt("read", location, Files::readAllBytes);
    }

    @Override
    public byte[] read(String location, long offset, int length) {
        return attempt("read", location, path -> {
            try (FileChannel file = FileChannel.open(path)) {
                if (offset < 0 || length < 0 || offset + length > file.size()) {
                    throw new DamagedFileException(
                            location,
                            "it has " + file.size() + " bytes, too few for the " + length + " expected at " + offset);
                }
                return Channels.newInputStream(file.position(offset)).readNBytes(length);
            }
        });
    }

    @Override
    public long size(String location) {
        return attempt("read", location, Files::size);
    }

    @Override
    public boolean exists(String location) {
        return Files.exists(localPath(location));
    }

    @Override
    public void create(String location, byte[] content) {
        sync(location, write(location, content));
    }

    /** Syncs that wait at the same time share the file system's journal commit. */
    @Override
    public CompletableFuture<?> createWithoutWaiting(String location, byte[] content) {
        FileChannel file = write(location, content);
        return CompletableFuture.runAsync(() -> sync(location, file), Syncers.THREADS);
    }

    private FileChannel write(String location, byte[] content) {
        return attempt("write", location, path -> {
            createFolder(folderOf(path));
            FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            try {
                Channels.newOutputStream(file).write(content);
                return file;
            } catch (IOException e) {
                file.close();
                Files.deleteIfExists(path);
                throw e;
            }
        });
    }

    private void sync(String location, FileChannel written) {
        attempt("write", location, path -> {
            try (written) {
                written.force(true);
            } catch (IOException e) {
                Files.deleteIfExists(path);
                throw e;
            }
            return syncFolder(folderOf(path));
        });
    }

    @Override
    public void put(Path local, String location) {
        attempt("write", location, path -> {
            createFolder(folderOf(path));
            Files.move(local, path);
            try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                file.force(true);
            }
            return syncFolder(folderOf(path));
        });
    }

    @Override
    public String origin(String location) {
        return "file";
    }

    @Override
    public Path localPath(String location) {
        Location parsed = Location.parse(location);
        if (!parsed.scheme().equals("file")
                || !(parsed.authority().isEmpty() || parsed.authority().equals("localhost"))) {
            throw new UnsupportedFeatureException("Serac has no storage for '" + parsed.scheme() + "://"
                    + parsed.authority() + "', where " + location + " lies. It supports local files.");
        }
        try {
            return Path.of(
                            WINDOWS && parsed.path().indexOf(':') == 2
                                    ? parsed.path().substring(1)
                                    : parsed.path())
                    .toAbsolutePath();
        } catch (InvalidPathException e) {
            throw new InvalidInputException(
                    "'" + location + "' is no valid path on this machine: " + e.getReason() + ".", e);
        }
    }

    /** Inside the location, so that a put is a rename. */
    @Override
    public Path stagingFolder(String location) {
        return attempt("write", location, path -> Files.createTempDirectory(createFolder(path), "staging-"));
    }

    @Override
    public void delete(String location) {
        attempt("delete", location, Files::deleteIfExists);
    }

    @Override
    public Stream<Listed> list(String folder) {
        return walk(localPath(folder), folder, true);
    }

    @Override
    public Stream<Listed> listLevel(String folder) {
        return walk(localPath(folder), folder, false);
    }

    /** Links are not followed below the first folder, and files may vanish while it is listed. */
    private Stream<Listed> walk(Path folder, String location, boolean deep) {
        List<Path> children;
        try (Stream<Path> listing = Files.list(folder)) {
            children = listing.sorted().toList();
        } catch (NoSuchFileException gone) {
            return Stream.empty();
        } catch (IOException e) {
            throw failure("list", location, e);
        }
        return children.stream().flatMap(child -> {
            String childLocation = Location.child(location, String.valueOf(child.getFileName()));
            try {
                BasicFileAttributes file =
                        Files.readAttributes(child, BasicFileAttributes.class, java.nio.file.LinkOption.NOFOLLOW_LINKS);
                if (file.isDirectory()) {
                    return deep ? walk(child, childLocation, true) : Stream.of(Listed.folder(childLocation));
                }
                return file.isRegularFile()
                        ? Stream.of(new Listed(
                                childLocation,
                                file.size(),
                                file.lastModifiedTime().toInstant()))
                        : Stream.empty();
            } catch (NoSuchFileException gone) {
                return Stream.empty();
            } catch (IOException e) {
                throw failure("list", childLocation, e);
            }
        });
    }

    private static Path createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolder(folderOf(folder));
            Files.createDirectories(folder);
            syncFolder(folderOf(folder));
        }
        return folder;
    }

    /** A new name is durable only once its folder is synced. Windows cannot open a folder, and does not need to. */
    private static Path syncFolder(Path folder) throws IOException {
        if (!WINDOWS) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
        return folder;
    }

    private static Path folderOf(Path path) {
        return requireNonNull(path.getParent());
    }

    private <T> T attempt(String verb, String location, Action<T> action) {
        try {
            return action.on(localPath(location));
        } catch (NoSuchFileException e) {
            throw new NotFoundException(ErrorCode.PATH_NOT_FOUND, "The file " + location + " does not exist.", e);
        } catch (IOException e) {
            throw failure(verb, location, e);
        }
    }

    private static StorageException failure(String verb, String location, IOException e) {
        String reason = e instanceof AccessDeniedException
                ? "permission denied"
                : e instanceof FileAlreadyExistsException ? e.getMessage() + " exists already" : e.getMessage();
        return new StorageException("Cannot " + verb + " " + location + ": " + reason + ".", e);
    }
}
