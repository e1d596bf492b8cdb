package dev.serac.interop.user;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A process with an environment of its own, run to its end. */
public final class Command {
    private static final long PATIENCE_SECONDS = 900;

    /** How it ended. */
    public record Ending(int status, String out, String err) {}

    private final ProcessBuilder builder;

    Command(Path folder, String... words) {
        builder = new ProcessBuilder(words).directory(folder.toFile()).redirectInput(new File("/dev/null"));
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH", System.getenv("PATH"),
                        "HOME", folder.toString(),
                        "JAVA_HOME", System.getProperty("java.home"),
                        "AWS_EC2_METADATA_DISABLED", "true",
                        "NO_GCE_CHECK", "true"));
    }

    public Command env(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    /** For a tool that may need this machine's proxy or certificates. */
    Command withOurEnvironment() {
        builder.environment().putAll(System.getenv());
        return this;
    }

    /** For a caller that ends it. Its output is dropped. */
    Process start() {
        try {
            return builder.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Ending run() {
        try {
            Path out = Files.createTempFile("serac-test", ".out");
            Path err = Files.createTempFile("serac-test", ".err");
            Process process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    throw new AssertionError(builder.command() + " did not end:\n" + text(out) + text(err));
                }
                return new Ending(process.exitValue(), text(out), text(err));
            } finally {
                process.destroyForcibly();
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** The standard output of a run that must succeed. */
    public String output() {
        Ending ending = run();
        if (ending.status() != 0) {
            throw new AssertionError(
                    builder.command() + " ended with " + ending.status() + ":\n" + ending.out() + ending.err());
        }
        return ending.out();
    }

    static void await(Object what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS / 5);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("Waited in vain for " + what);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
    }

    static String text(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
