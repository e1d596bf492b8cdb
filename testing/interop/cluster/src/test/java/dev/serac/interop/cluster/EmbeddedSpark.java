package dev.serac.interop.cluster;

import dev.serac.services.StandaloneCluster;
import dev.serac.spark.internal.bridge.Cluster;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A Spark with two slots in this process, behind a class loader that keeps its libraries from Serac's. It ends with the JVM. */
final class EmbeddedSpark extends URLClassLoader {
    private static Cluster cluster;

    private EmbeddedSpark(URL[] jars) {
        super(jars, getPlatformClassLoader());
    }

    static synchronized Cluster cluster() {
        if (cluster == null) {
            try {
                cluster = start();
            } catch (IOException | ReflectiveOperationException e) {
                throw new IllegalStateException("Cannot start Spark.", e);
            }
        }
        return cluster;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return name.startsWith(Cluster.class.getPackageName())
                ? Cluster.class.getClassLoader().loadClass(name)
                : super.findClass(name);
    }

    private static Cluster start() throws IOException, ReflectiveOperationException {
        List<URL> jars = new ArrayList<>(
                List.of(Cluster.class.getProtectionDomain().getCodeSource().getLocation()));
        for (Path jar : StandaloneCluster.sparkJars()) {
            jars.add(jar.toUri().toURL());
        }
        Map.of(
                        "spark.master", "local[2,4]",
                        "spark.ui.enabled", "false",
                        "spark.driver.host", "127.0.0.1",
                        "spark.driver.bindAddress", "127.0.0.1",
                        "spark.executor.memoryOverhead", "1280",
                        "spark.log.level", "OFF")
                .forEach(System::setProperty);
        ClassLoader host = new EmbeddedSpark(jars.toArray(URL[]::new));
        Supplier<Object> session = () -> {
            try {
                Object builder = host.loadClass("org.apache.spark.sql.SparkSession")
                        .getMethod("builder")
                        .invoke(null);
                return builder.getClass().getMethod("getOrCreate").invoke(builder);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Cannot start Spark.", e);
            }
        };
        return (Cluster) host.loadClass("dev.serac.spark.internal.host.SparkCluster")
                .getConstructor(Supplier.class)
                .newInstance(session);
    }
}
