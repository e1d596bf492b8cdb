package dev.serac.rows.internal.orc;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * One local file as the Hadoop file system that ORC insists on. Hadoop's own writes checksum files, starts processes, looks
 * up the user and misreads some file names.
 */
final class SingleFileSystem extends FileSystem {
    static final Path NAME = new Path("/file.orc");

    private final java.nio.file.Path file;
    private @Nullable FSDataOutputStream output;

    SingleFileSystem(java.nio.file.Path file) {
        this.file = file;
        setConf(new Configuration(false));
    }

    long bytesWritten() {
        return output == null ? 0 : output.getPos();
    }

    /** ORC leaves the file open when it fails. */
    void closeOutput() throws IOException {
        if (output != null) {
            output.close();
        }
    }

    @Override
    public FSDataInputStream open(Path name, int bufferSize) throws IOException {
        RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "r");
        return new FSDataInputStream(new FSInputStream() {
            @Override
            public void seek(long position) throws IOException {
                bytes.seek(position);
            }

            @Override
            public long getPos() throws IOException {
                return bytes.getFilePointer();
            }

            @Override
            public boolean seekToNewSource(long position) {
                return false;
            }

            @Override
            public int read() throws IOException {
                return bytes.read();
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                return bytes.read(buffer, offset, length);
            }

            @Override
            public void close() throws IOException {
                bytes.close();
            }
        });
    }

    @Override
    public FSDataOutputStream create(
            Path name,
            FsPermission permission,
            boolean overwrite,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress)
            throws IOException {
        output = new FSDataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), null);
        return output;
    }

    @Override
    public FileStatus getFileStatus(Path name) throws IOException {
        return new FileStatus(Files.size(file), false, 1, 0, 0, name);
    }

    @Override
    public FileStatus[] listStatus(Path name) throws IOException {
        return new FileStatus[] {getFileStatus(name)};
    }

    @Override
    public URI getUri() {
        return NAME.toUri();
    }

    @Override
    public Path getWorkingDirectory() {
        return NAME.getParent();
    }

    @Override
    public void setWorkingDirectory(Path folder) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FSDataOutputStream append(Path name, int bufferSize, Progressable progress) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean rename(Path from, Path to) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean delete(Path name, boolean recursive) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean mkdirs(Path name, FsPermission permission) {
        throw new UnsupportedOperationException();
    }
}
