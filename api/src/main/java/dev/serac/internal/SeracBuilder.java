package dev.serac.internal;

import dev.serac.Serac;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.InvalidInputException;
import dev.serac.maintenance.internal.Progress;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers the settings of a {@link Warehouse}. */
public final class SeracBuilder implements Serac.Builder {
    private static final long LEAST_MEMORY = 32L << 20;

    final Path folder;
    final Map<String, String> properties = new LinkedHashMap<>();
    String catalog = "local";

    @Nullable
    Long memoryLimit;

    int threads = Runtime.getRuntime().availableProcessors();
    Path tempFolder = Path.of(System.getProperty("java.io.tmpdir"));
    boolean readOnly;
    boolean nativeEngine = true;
    Consumer<String> notices = notice -> System.getLogger("dev.serac").log(System.Logger.Level.INFO, notice);
    Progress.Listener progress = (step, done, total) -> {};
    Storage storage = new LocalStorage();

    public SeracBuilder(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    @Override
    public SeracBuilder catalog(String name) {
        if (name.isEmpty()) {
            throw new InvalidInputException("A catalog needs a name.");
        }
        catalog = name;
        return this;
    }

    @Override
    public SeracBuilder property(String key, String value) {
        properties.put(key, value);
        return this;
    }

    @Override
    public SeracBuilder memoryLimit(long bytes) {
        if (bytes < LEAST_MEMORY) {
            throw new InvalidInputException("The memory limit must be at least 32 MB, not " + bytes + " bytes.");
        }
        memoryLimit = bytes;
        return this;
    }

    @Override
    public SeracBuilder threads(int count) {
        if (count < 1) {
            throw new InvalidInputException("There must be at least 1 thread, not " + count + ".");
        }
        threads = count;
        return this;
    }

    @Override
    public SeracBuilder tempFolder(Path temp) {
        tempFolder = temp.toAbsolutePath();
        return this;
    }

    @Override
    public SeracBuilder readOnly(boolean value) {
        readOnly = value;
        return this;
    }

    @Override
    public SeracBuilder nativeEngine(boolean enabled) {
        nativeEngine = enabled;
        return this;
    }

    @Override
    public SeracBuilder notices(Consumer<String> consumer) {
        notices = consumer;
        return this;
    }

    public SeracBuilder progress(Progress.Listener listener) {
        progress = listener;
        return this;
    }

    public SeracBuilder storage(Storage other) {
        storage = other;
        return this;
    }

    @Override
    public Warehouse open() {
        return new Warehouse(this);
    }
}
