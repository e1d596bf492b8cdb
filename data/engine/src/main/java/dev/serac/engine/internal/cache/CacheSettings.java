package dev.serac.engine.internal.cache;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * @param folder null for one in the temporary folder
 * @param bytes null for {@link #USUAL_BYTES}, or half of the free disk where that is less
 */
public record CacheSettings(@Nullable Path folder, @Nullable Long bytes) {
    public static final CacheSettings DEFAULT = new CacheSettings(null, null);
    static final long USUAL_BYTES = 10L << 30;
}
