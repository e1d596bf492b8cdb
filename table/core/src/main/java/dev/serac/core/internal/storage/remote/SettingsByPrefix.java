package dev.serac.core.internal.storage.remote;

import dev.serac.core.internal.storage.Access;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.StoreKind;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the route of a location by its longest attached prefix. The prefixes that were longest unused are forgotten. */
final class SettingsByPrefix {
    static final int MOST_PREFIXES = 10_000;

    /** A route is made on first use, so that a bad property fails only the work that needs it. */
    private record Attached(Access access, Map<StoreKind, PrefixSettings> routes) {
        Attached(Access access) {
            this(access, new ConcurrentHashMap<>());
        }
    }

    private final Map<String, String> catalog;
    private final Attached unattached = new Attached(Access.NONE);
    private final Map<String, Attached> byPrefix = new LinkedHashMap<>(16, 0.75f, true);

    SettingsByPrefix(Map<String, String> catalog) {
        this.catalog = Map.copyOf(catalog);
    }

    synchronized void attach(String prefix, Access access) {
        byPrefix.put(normal(prefix), new Attached(access));
        if (byPrefix.size() > MOST_PREFIXES) {
            byPrefix.remove(byPrefix.keySet().iterator().next());
        }
    }

    PrefixSettings of(StoreKind kind, String location) {
        Attached found = longest(normal(location));
        Attached attached = found == null ? unattached : found;
        return attached.routes().computeIfAbsent(kind, key -> new PrefixSettings(kind, catalog, attached.access()));
    }

    private synchronized @Nullable Attached longest(String location) {
        for (int end = location.length(); end > 0; end = location.lastIndexOf('/', end - 1)) {
            Attached attached = byPrefix.get(location.substring(0, end));
            if (attached != null) {
                return attached;
            }
        }
        return null;
    }

    /** As {@code s3/bucket/folder}, whichever of a kind's schemes it has. A scheme alone covers all its buckets. */
    private static String normal(String prefix) {
        Location parsed = Location.parse(prefix.contains("/") ? prefix : prefix.replace(":", "") + "://");
        String scheme = StoreKind.of(parsed.scheme()).map(StoreKind::scheme).orElse(parsed.scheme());
        return Location.withoutTrailingSlash(scheme + "/" + parsed.authority() + parsed.path());
    }
}
