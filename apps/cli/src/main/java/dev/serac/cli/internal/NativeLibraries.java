package dev.serac.cli.internal;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.engine.internal.Engine;
import org.jspecify.annotations.Nullable;

/** Makes the native libraries load from where the build unpacked them, and early. */
final class NativeLibraries {
    private static @Nullable Thread loading;

    private NativeLibraries() {}

    /** @param engineLikely whether to load the engine while the command line is still being read */
    static void prepare(boolean engineLikely) {
        String lib = System.getProperty("serac.lib");
        if (lib != null) {
            // Where this finds nothing, the driver unpacks its own.
            String system = System.getProperty("os.name").startsWith("Mac") ? "Mac" : "Linux";
            System.setProperty(
                    "org.sqlite.lib.path",
                    lib + "/org/sqlite/native/" + system + "/"
                            + System.getProperty("os.arch").replace("amd64", "x86_64"));
        }
        // The JVM loads one library at a time, and the small one is needed first.
        loading = new Thread(
                () -> {
                    CatalogDatabase.loadLibrary();
                    if (engineLikely) {
                        Engine.loadLibrary();
                    }
                    DeferredJars.add();
                },
                "serac-libraries");
        loading.start();
    }

    /** A process that exits while a library is being loaded may crash. */
    static void awaitLoading() {
        try {
            if (loading != null) {
                loading.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
