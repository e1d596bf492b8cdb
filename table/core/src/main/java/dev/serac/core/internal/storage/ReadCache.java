package dev.serac.core.internal.storage;

import java.lang.ref.SoftReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What has been decoded from the files of one storage. No other storage finds it, since their credentials may differ, but all draw on
 * one budget. What was used longest ago goes first, and the collector may take any of it rather than run out of heap. Thread-safe.
 */
public final class ReadCache {
    /** It keeps nothing. */
    public static final ReadCache NONE = new ReadCache(new Budget(0));

    private static final int SHARE_OF_HEAP = 4;
    private static final Budget PROCESS = new Budget(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP);

    /** For the key, the version and the map's own objects. */
    private static final int ENTRY_WEIGHT = 2048;

    private record Held(Object version, SoftReference<Object> content, long weight) {}

    /** Bytes of heap, and what fills them. */
    public static final class Budget {
        private final long most;
        private final Map<List<Object>, Held> held = new LinkedHashMap<>(16, 0.75f, true);
        private long used;

        public Budget(long most) {
            this.most = most;
        }
    }

    private final Budget budget;

    /** Within the budget of the whole process. */
    public ReadCache() {
        this(PROCESS);
    }

    public ReadCache(Budget budget) {
        this.budget = budget;
    }

    public boolean isOn() {
        return budget.most > 0;
    }

    /** @param version all that tells this file from another at the same location, and all else that the content depends on */
    public <T> @Nullable T find(String location, Object version, Class<T> type) {
        Held found;
        synchronized (budget) {
            found = budget.held.get(keyOf(location));
        }
        Object content = found != null && found.version.equals(version) ? found.content.get() : null;
        return type.isInstance(content) ? type.cast(content) : null;
    }

    /** @param weight the content's bytes of heap */
    public void keep(String location, Object version, Object content, long weight) {
        Held fresh = new Held(version, new SoftReference<>(content), weight + ENTRY_WEIGHT);
        synchronized (budget) {
            forget(location);
            if (fresh.weight > budget.most) {
                return;
            }
            for (Iterator<Held> oldest = budget.held.values().iterator(); budget.used + fresh.weight > budget.most; ) {
                budget.used -= oldest.next().weight;
                oldest.remove();
            }
            budget.held.put(keyOf(location), fresh);
            budget.used += fresh.weight;
        }
    }

    public void forget(String location) {
        synchronized (budget) {
            Held gone = budget.held.remove(keyOf(location));
            budget.used -= gone == null ? 0 : gone.weight;
        }
    }

    public void clear() {
        synchronized (budget) {
            for (Iterator<Map.Entry<List<Object>, Held>> all =
                            budget.held.entrySet().iterator();
                    all.hasNext(); ) {
                Map.Entry<List<Object>, Held> entry = all.next();
                if (entry.getKey().get(0).equals(this)) {
                    budget.used -= entry.getValue().weight;
                    all.remove();
                }
            }
        }
    }

    private List<Object> keyOf(String location) {
        return List.of(this, location);
    }
}
