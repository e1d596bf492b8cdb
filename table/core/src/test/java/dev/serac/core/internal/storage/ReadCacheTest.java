package dev.serac.core.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.remote.StorageRouter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadCacheTest {
    private static final long THIRD = 300_000;

    private final ReadCache.Budget budget = new ReadCache.Budget(1_000_000);
    private final ReadCache cache = new ReadCache(budget);
    private final ReadCache other = new ReadCache(budget);

    @Test
    void onlyTheSameStorageAndVersionFindAFile() {
        cache.keep("a", 1, "content", 10);
        assertThat(cache.find("a", 1, String.class)).isEqualTo("content");
        assertThat(cache.find("a", 2, String.class)).isNull();
        assertThat(other.find("a", 1, String.class)).isNull();
    }

    @Test
    void theFileUsedLongestAgoMakesRoomInAnyCacheOfTheBudget() {
        Stream.of("a", "b", "b", "c").forEach(file -> cache.keep(file, 1, file, THIRD));
        assertThat(held("a")).containsExactly("a");
        other.keep("d", 1, "d", THIRD);
        cache.keep("huge", 1, "huge", 4 * THIRD);
        assertThat(held("a", "b", "c", "huge")).containsExactly("a", "c");
        other.clear();
        cache.keep("e", 1, "e", THIRD);
        assertThat(held("a", "c", "e")).containsExactly("a", "c", "e");
    }

    @Test
    void aRouterForgetsWhatItDeletesOrWritesAndAllWhenClosed(@TempDir Path folder) {
        List<String> files = Stream.of("a", "b", "c", "d")
                .map(name -> Location.of(folder.resolve(name)))
                .toList();
        StorageRouter router = new StorageRouter(Map.of(), folder);
        files.forEach(file -> router.cache().keep(file, 1, file, 10));
        router.delete(files.get(0));
        new SplitStorage(Location.of(folder), router, new LocalStorage()).deleteAll(List.of(files.get(1)));
        router.create(files.get(2), new byte[1]);
        assertThat(files.stream().filter(file -> router.cache().find(file, 1, String.class) != null))
                .containsExactly(files.get(3));
        router.close();
        assertThat(router.cache().find(files.get(3), 1, String.class)).isNull();
    }

    private List<String> held(String... files) {
        return Stream.of(files)
                .filter(file -> cache.find(file, 1, String.class) != null)
                .toList();
    }
}
