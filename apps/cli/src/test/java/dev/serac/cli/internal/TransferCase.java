package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.cli.internal.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;

/** Runs import and export as a shell would, on a warehouse and files of the test's own. */
abstract class TransferCase {
    record Run(int status, String out, String err) {}

    @TempDir
    Path folder;

    Run run(InputStream input, String command, String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                new Terminal(input, out, err, false),
                Stream.concat(Stream.of(command, "-w", path("w")), Stream.of(words))
                        .toArray(String[]::new));
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8).replace(folder + File.separator, ""));
    }

    /** What a command that must succeed says. */
    String done(String command, String... words) {
        Run run = run(InputStream.nullInputStream(), command, words);
        assertThat(run.status).as(run.err).isZero();
        return run.err;
    }

    /** What a command that must fail says. */
    String refused(String command, String... words) {
        Run run = run(InputStream.nullInputStream(), command, words);
        assertThat(run.status).as(run.err).isEqualTo(WarehouseCommand.FAILED);
        return run.err;
    }

    /** The rows of the statements as CSV, without the header. */
    List<String> sql(String statements) {
        Run run = run(InputStream.nullInputStream(), "sql", "--format", "csv", "-e", statements);
        assertThat(run.status).as(run.err).isZero();
        return run.out.lines().skip(1).toList();
    }

    /** Each column's name and type. */
    List<String> columns(String table) {
        try (Serac serac = Serac.open(folder.resolve("w"))) {
            return serac.table(table).schema().columns().stream()
                    .map(column ->
                            column.name() + " " + column.type().toString().replace(", ", ","))
                    .toList();
        }
    }

    String path(String name) {
        return folder.resolve(name).toString();
    }

    String file(String name, String content) {
        return file(name, content.getBytes(UTF_8));
    }

    String file(String name, byte[] content) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.write(folder.resolve(name), content).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("w"))) {
            return files.map(Path::toString)
                    .filter(name -> name.matches(".*/data/.*\\.(parquet|avro|orc)"))
                    .sorted()
                    .toList();
        }
    }

    static byte[] gzip(byte[] content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
