package dev.serac.jdbc.internal;

import dev.serac.internal.Warehouse;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One warehouse for all connections with the same settings, so that a pool has one engine and one memory limit. */
final class SharedWarehouse {
    private static final Map<ConnectionSettings, SharedWarehouse> OPEN = new HashMap<>();
    private static final ThreadLocal<Consumer<String>> LISTENER = new ThreadLocal<>();

    private final ConnectionSettings settings;
    private final Warehouse warehouse;
    private int users;

    private SharedWarehouse(ConnectionSettings settings) {
        this.settings = settings;
        this.warehouse = settings.builder().notices(SharedWarehouse::notice).open();
    }

    static SharedWarehouse acquire(ConnectionSettings settings) {
        synchronized (OPEN) {
            SharedWarehouse shared = OPEN.computeIfAbsent(settings, SharedWarehouse::new);
            shared.users++;
            return shared;
        }
    }

    /** Sends the notices of this thread's work to a listener. */
    static <T> T telling(Consumer<String> listener, Supplier<T> work) {
        LISTENER.set(listener);
        try {
            return work.get();
        } finally {
            LISTENER.remove();
        }
    }

    Warehouse warehouse() {
        return warehouse;
    }

    ConnectionSettings settings() {
        return settings;
    }

    void release() {
        synchronized (OPEN) {
            if (--users > 0) {
                return;
            }
            OPEN.remove(settings);
        }
        warehouse.close();
    }

    private static void notice(String text) {
        Consumer<String> listener = LISTENER.get();
        if (listener != null) {
            listener.accept(text);
        } else {
            System.getLogger("dev.serac").log(System.Logger.Level.INFO, text);
        }
    }
}
