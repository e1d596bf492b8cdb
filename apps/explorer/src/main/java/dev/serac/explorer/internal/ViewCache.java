package dev.serac.explorer.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.explorer.internal.console.ConcurrencyLimit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.Reply;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps views by the metadata file that they came from, which never changes, and works out only a few at once. Thread-safe. */
final class ViewCache {
    private static final long MOST_BYTES = 64L << 20;
    private static final int ENTRY_BYTES = 1024;
    private static final int MOST_AT_ONCE = 6;
    private static final List<String> PARAMETERS = List.of("snapshot", "base", "manifest", "file", "offset", "hidden");

    private record Key(String path, @Nullable String metadataFile, List<Optional<String>> parameters, Number period) {}

    private final Cache<Key, Reply> replies = Caffeine.newBuilder()
            .maximumWeight(MOST_BYTES)
            .<Key, Reply>weigher((key, reply) -> ENTRY_BYTES + reply.content().length)
            .build();
    private final ConcurrencyLimit slots = new ConcurrencyLimit(MOST_AT_ONCE, "views of tables");

    /** @param period changes when an answer goes out of date although the table has not changed */
    Reply get(HttpCall call, TableMetadata table, Number period, Supplier<?> view) {
        Key key = new Key(
                call.rawPath(),
                table.fileLocation(),
                PARAMETERS.stream().map(call::query).toList(),
                period);
        Reply reply = replies.getIfPresent(key);
        if (reply == null) {
            reply = compute(view);
            replies.put(key, reply);
        }
        return reply;
    }

    Reply compute(Supplier<?> view) {
        return slots.within(() -> Reply.json(view.get()));
    }
}
