package dev.serac.spark.internal.host;

import dev.serac.spark.internal.bridge.SeracEntryPoint;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads Serac and its libraries from the jars that lie within this one. They see nothing of the host but the JDK and the bridge, and
 * the host sees nothing of them. Renaming packages would not do, since native libraries find their classes by name.
 */
public final class Isolation extends URLClassLoader {
    private static final String LIBRARIES = "serac-lib/";
    private static final String BRIDGE = SeracEntryPoint.class.getPackageName() + ".";
    private static final String ISOLATED = "dev.serac.spark.internal.isolated.";

    private static @Nullable SeracEntryPoint product;

    static {
        registerAsParallelCapable();
    }

    private Isolation(URL[] jars) {
        super("serac", jars, getPlatformClassLoader());
    }

    /** Does work with the one Serac of this process. Libraries look for their parts through the thread's class loader. */
    public static <T> T call(Function<SeracEntryPoint, T> work) {
        SeracEntryPoint serac = product();
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(serac.getClass().getClassLoader());
        try {
            return work.apply(serac);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    /** Does work of the host's, within {@link #call}. */
    static <T> T callHost(Supplier<T> work) {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(Isolation.class.getClassLoader());
        try {
            return work.get();
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        ClassLoader host = Isolation.class.getClassLoader();
        if (name.startsWith(BRIDGE)) {
            return host.loadClass(name);
        }
        if (!name.startsWith(ISOLATED)) {
            return super.findClass(name);
        }
        try (InputStream code = host.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (code == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = code.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static synchronized SeracEntryPoint product() {
        if (product == null) {
            try {
                URL[] jars = unpack();
                // Without jars within, Serac is on the class path that has the bridge.
                ClassLoader loader = jars.length == 0 ? SeracEntryPoint.class.getClassLoader() : new Isolation(jars);
                product = loader.loadClass(ISOLATED + "IsolatedSerac")
                        .asSubclass(SeracEntryPoint.class)
                        .getConstructor()
                        .newInstance();
            } catch (IOException | URISyntaxException e) {
                throw new IllegalStateException(
                        "Cannot unpack Serac's libraries: " + e.getMessage() + ". Give spark.local.dir more room.", e);
            } catch (ReflectiveOperationException | LinkageError e) {
                throw new IllegalStateException("Cannot load Serac. Give Spark the whole of serac-spark.jar.", e);
            }
        }
        return product;
    }

    private static URL[] unpack() throws IOException, URISyntaxException {
        Path self = Path.of(Isolation.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        if (Files.isDirectory(self)) {
            return new URL[0];
        }
        List<URL> jars = new ArrayList<>();
        Path folder = Files.createTempDirectory(LocalFolders.pick(0), "serac-lib-");
        folder.toFile().deleteOnExit();
        try (ZipFile zip = new ZipFile(self.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().startsWith(LIBRARIES) && !entry.isDirectory()) {
                    Path jar = folder.resolve(jars.size() + ".jar");
                    jar.toFile().deleteOnExit();
                    try (InputStream content = zip.getInputStream(entry)) {
                        Files.copy(content, jar);
                    }
                    jars.add(jar.toUri().toURL());
                }
            }
        }
        return jars.toArray(URL[]::new);
    }
}
