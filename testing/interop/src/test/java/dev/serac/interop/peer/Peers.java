package dev.serac.interop.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Where the peers are installed, and how their processes start. Tests run in the {@code interop} folder. */
public final class Peers {
    private static final Path MODULE = Path.of("").toAbsolutePath();

    private Peers() {}

    /** A file that {@code .ci/install-peers} installs. */
    public static Path tool(String path) {
        Path file = MODULE.resolve("../../.ci/tools").normalize().resolve(path);
        if (!Files.exists(file)) {
            throw new IllegalStateException(file + " is missing. Run .ci/install-peers.");
        }
        return file;
    }

    /** A JVM with the class path of a module under {@code testing/interop/peers}, and nothing of ours. */
    static ProcessBuilder java(String peer, String mainClass) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx3g",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                "-XX:+UseParallelGC",
                "-Xlog:disable",
                "-Duser.timezone=UTC",
                "-Dio.netty.tryReflectionSetAccessible=true"));
        for (String opened :
                List.of("java.nio", "sun.nio.ch", "java.lang", "java.lang.invoke", "java.util", "sun.util.calendar")) {
            command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
        }
        command.addAll(List.of(
                "-cp", folderOf(peer).resolve("target/classes") + File.pathSeparator + jarsOf(peer), mainClass));
        return process(peer, command);
    }

    static Path folderOf(String peer) {
        return MODULE.resolve("peers").resolve(peer);
    }

    static String jarsOf(String peer) throws IOException {
        Path jars = folderOf(peer).resolve("target/classpath.txt");
        if (!Files.exists(jars)) {
            throw new IllegalStateException(
                    jars + " is missing. Run .ci/install-peers, then mvn verify -Pinterop in the project's root.");
        }
        return Files.readString(jars).strip();
    }

    /** The process works in {@code target/peers}, and its standard error goes to its {@link #log}. */
    static ProcessBuilder process(String peer, List<String> command) throws IOException {
        Path folder = Files.createDirectories(log(peer).getParent());
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.appendTo(log(peer).toFile()));
        builder.environment()
                .putAll(Map.of(
                        "LC_ALL",
                        "C.UTF-8",
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "NO_GCE_CHECK",
                        "true"));
        return builder;
    }

    static Path source(String path) {
        return MODULE.resolve("src/test").resolve(path);
    }

    /** Runs a process to its end, and gives the lines that it printed. */
    static List<String> run(String peer, ProcessBuilder builder, String input)
            throws IOException, InterruptedException {
        Process process = builder.start();
        try {
            try (OutputStream stream = process.getOutputStream()) {
                stream.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                List<String> lines = Files.readAllLines(log(peer));
                throw new IllegalStateException(log(peer) + " ends:\n"
                        + String.join("\n", lines.subList(Math.max(0, lines.size() - 30), lines.size())));
            }
            return output.lines().toList();
        } finally {
            process.destroy();
        }
    }

    static Path log(String peer) {
        return MODULE.resolve("target/peers").resolve(peer + ".log");
    }
}
