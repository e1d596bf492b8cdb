package dev.serac.cli.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * The jars that the launcher leaves off the class path of {@code serac sql}. DuckDB and the loggers start by looking for resources
 * that no jar has, which would open every one. Added after that, a jar is opened only when a class is looked for in it. Only an
 * agent may add to the class path, so the launcher starts this class as one.
 */
public final class DeferredJars {
    private static @Nullable Runnable addition;

    private DeferredJars() {}

    /** @param list a jar whose manifest names all the others */
    public static void premain(String list, Instrumentation jvm) {
        addition = () -> {
            try (JarFile jar = new JarFile(list)) {
                jvm.appendToSystemClassLoaderSearch(jar);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    static boolean exist() {
        return addition != null;
    }

    /** Does nothing where the class path is whole already. */
    static void add() {
        if (addition != null) {
            addition.run();
        }
    }
}
