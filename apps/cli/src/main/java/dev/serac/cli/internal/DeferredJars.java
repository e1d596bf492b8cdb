package dev.serac.cli.internal;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * The jars that the launcher leaves off the class path of {@code serac sql}. DuckDB and the loggers start by looking for resources
 * that no jar has, which would open every one. Added after that, a jar is opened only when a class is looked for in it.
 */
final class DeferredJars {
    private DeferredJars() {}

    static boolean exist() {
        return Boolean.getBoolean("serac.deferred");
    }

    /** By the method that {@code java.lang.instrument} asks of a system class loader, without the cost of starting an agent. */
    static void addFrom(String folder) {
        File[] jars = requireNonNull(new File(folder).listFiles((parent, name) -> name.endsWith(".jar")));
        Arrays.sort(jars);
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        try {
            Method append = loader.getClass().getDeclaredMethod("appendToClassPathForInstrumentation", String.class);
            append.setAccessible(true);
            for (File jar : jars) {
                append.invoke(loader, jar.getPath());
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This Java cannot add to its class path.", e);
        }
    }
}
