package dev.serac.transfer.internal;

import dev.serac.error.AlreadyExistsException;
import dev.serac.error.ErrorCode;
import dev.serac.transfer.internal.export.OutputFile;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The user's file of bad rows. It gets them before their commit, and keeps them only if that may have landed. */
final class RejectsFile implements AutoCloseable {
    private final Path path;
    private final FileChannel channel;
    private long kept;

    RejectsFile(Path path) {
        this.path = path;
        try {
            this.channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        } catch (FileAlreadyExistsException e) {
            throw new AlreadyExistsException(
                    ErrorCode.PATH_ALREADY_EXISTS,
                    "The file " + path + " exists already, and may hold the bad rows of an earlier import."
                            + " Move it away, or give --rejects another name.");
        } catch (IOException e) {
            throw OutputFile.unwritable(path.toString(), e);
        }
    }

    /** Puts rows in the place of any that were staged since the last {@link #keep}. */
    void stage(Path rows) {
        try {
            channel.truncate(kept).position(kept);
            if (Files.exists(rows)) {
                Files.copy(rows, Channels.newOutputStream(channel));
                channel.force(true);
            }
        } catch (IOException e) {
            throw OutputFile.unwritable(path.toString(), e);
        }
    }

    void keep() {
        try {
            kept = channel.size();
        } catch (IOException e) {
            throw OutputFile.unwritable(path.toString(), e);
        }
    }

    /** Without bad rows there is no file. */
    @Override
    public void close() {
        try {
            try (channel) {
                channel.truncate(kept);
            }
            if (kept == 0) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw OutputFile.unwritable(path.toString(), e);
        }
    }
}
