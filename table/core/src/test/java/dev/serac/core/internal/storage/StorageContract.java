package dev.serac.core.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.error.DamagedFileException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every {@link Storage} promises. */
public abstract class StorageContract {
    /** The stores are opened with parts of this size, which is the least that S3 takes. */
    protected static final int PART = 5 << 20;

    protected static final byte[] LARGE = random(2 * PART + 1234);
    protected static final List<String> ODD_NAMES = List.of(
            "a b",
            "a+b",
            "a%20b",
            "100%",
            "a#b",
            "a?b=c&d",
            "é€雪😀",
            "k=a%2Fb/x",
            "t=12:30/x",
            "<&'\">",
            "~!*();@$,[]");

    @TempDir
    protected Path temp;

    protected StorageRouter storage;
    /** An empty folder. */
    protected String root;

    /** Sets {@link #storage} and {@link #root}. */
    protected abstract void open();

    @BeforeEach
    void setUp() {
        open();
    }

    @AfterEach
    void close() {
        storage.close();
    }

    @Test
    void readsWhatWasWritten() {
        String file = create("a/b/file", "0123456789");
        assertThat(storage.read(file)).asString(UTF_8).isEqualTo("0123456789");
        assertThat(storage.size(file)).isEqualTo(10);
        assertThat(storage.exists(file)).isTrue();
        assertThat(storage.read(file, 0, 10)).asString(UTF_8).isEqualTo("0123456789");
        assertThat(storage.read(file, 3, 4)).asString(UTF_8).isEqualTo("3456");
        assertThat(storage.read(file, 9, 1)).asString(UTF_8).isEqualTo("9");
        assertThat(storage.read(file, 10, 0)).isEmpty();
    }

    @Test
    void keepsAnEmptyFile() {
        String file = create("empty", "");
        assertThat(storage.read(file)).isEmpty();
        assertThat(storage.size(file)).isZero();
        assertThat(listed(root)).containsExactly(file);
    }

    @Test
    protected void aRangeBeyondTheEndIsDamage() {
        String file = create("file", "0123456789");
        for (int[] range : new int[][] {{8, 3}, {0, 11}, {10, 1}, {50, 5}, {11, 0}, {-1, 2}, {2, -1}}) {
            assertThatThrownBy(() -> storage.read(file, range[0], range[1]))
                    .as(Arrays.toString(range))
                    .isInstanceOf(DamagedFileException.class)
                    .hasMessageContaining("10 bytes");
        }
    }

    @Test
    void aMissingFileIsNamed() {
        String file = root + "/missing";
        assertThat(storage.exists(file)).isFalse();
        for (Runnable call :
                List.<Runnable>of(() -> storage.read(file), () -> storage.read(file, 1, 1), () -> storage.size(file))) {
            assertThatThrownBy(call::run).isInstanceOf(NotFoundException.class).hasMessageContaining(file);
        }
        storage.delete(file);
        assertThat(listed(file)).isEmpty();
    }

    @Test
    protected void neverReplacesAFile() throws IOException {
        String file = create("file", "first");
        Path large = staged(LARGE);
        for (Runnable write : List.<Runnable>of(
                () -> create("file", "first"), () -> create("file", "second"), () -> storage.put(large, file))) {
            assertThatThrownBy(write::run).isInstanceOf(StorageException.class).hasMessageContaining("exists already");
        }
        assertThat(storage.read(file)).asString(UTF_8).isEqualTo("first");
    }

    @Test
    void putsALargeFileAndReadsItFromManyThreads() throws IOException {
        Path local = staged(LARGE);
        String file = root + "/data/large";
        storage.put(local, file);
        assertThat(local).doesNotExist();
        assertThat(Arrays.mismatch(storage.read(file), LARGE)).isEqualTo(-1);
        inParallel(32, i -> {
            int offset = i * 320_000;
            assertThat(storage.read(file, offset, 70_000))
                    .isEqualTo(Arrays.copyOfRange(LARGE, offset, offset + 70_000));
        });
    }

    @Test
    protected void namesAreOpaque() {
        List<String> files =
                ODD_NAMES.stream().map(name -> create("o d+d%41/" + name, name)).toList();
        assertThat(files.stream().map(file -> new String(storage.read(file), UTF_8)))
                .containsExactlyElementsOf(ODD_NAMES);
        assertThat(files).allMatch(file -> storage.size(file) > 0 && storage.read(file, 1, 1).length == 1);
        assertThat(listed(root + "/o d+d%41")).containsExactlyInAnyOrderElementsOf(files);
        storage.delete(files.get(0));
        assertThat(listed(root)).containsExactlyInAnyOrderElementsOf(files.subList(1, files.size()));
        assertThat(storage.deleteAll(files)).isEmpty();
        assertThat(listed(root)).isEmpty();
    }

    @Test
    void listsOneFolderAtEveryDepth() {
        List<String> inside = List.of(create("t/a", "1"), create("t/x/y/b", "22"));
        create("t2/a", "");
        create("t.txt", "");
        assertThat(listed(root + "/t")).containsExactlyInAnyOrderElementsOf(inside);
        assertThat(listed(root + "/t/")).containsExactlyInAnyOrderElementsOf(inside);
        try (Stream<Storage.Listed> files = storage.list(root + "/t/x")) {
            Storage.Listed file = files.findFirst().orElseThrow();
            assertThat(file.size()).isEqualTo(2);
            assertThat(Duration.between(file.modified(), Instant.now()).abs()).isLessThan(Duration.ofDays(1));
        }
    }

    @Test
    void aLevelHasItsOwnFilesAndFoldersThatHoldTheRest() {
        List<String> own = List.of(create("t/a", "1"), create("t/x.txt", ""));
        List<String> deeper = List.of(create("t/x/y/b", "22"), create("t/x/c", ""), create("t/p=é +%41/d", ""));
        create("t2/a", "");

        try (Stream<Storage.Listed> level = storage.listLevel(root + "/t")) {
            Map<Boolean, List<String>> byKind = level.collect(Collectors.partitioningBy(
                    Storage.Listed::isFolder, Collectors.mapping(Storage.Listed::location, Collectors.toList())));
            assertThat(byKind.get(false)).containsExactlyInAnyOrderElementsOf(own);
            assertThat(byKind.get(true).stream().flatMap(folder -> listed(folder).stream()))
                    .containsExactlyInAnyOrderElementsOf(deeper);
        }
    }

    @Test
    void listsAndDeletesMoreThanOnePage() {
        List<String> files =
                IntStream.range(0, 1005).mapToObj(i -> root + "/many/" + i).toList();
        inParallel(files.size(), i -> storage.create(files.get(i), new byte[1]));
        String kept = create("kept", "");
        assertThat(listed(root + "/many")).hasSameSizeAs(files).hasSameElementsAs(files);
        List<String> doomed = new ArrayList<>(files);
        doomed.addAll(List.of(root + "/never-there", "hdfs://namenode/file"));
        assertThat(storage.deleteAll(doomed)).containsOnlyKeys("hdfs://namenode/file");
        assertThat(listed(root)).containsExactly(kept);
    }

    @Test
    void onlyALocalFileHasAPath() {
        String file = create("file", "text");
        try (ScratchFolder staging = new ScratchFolder(storage.stagingFolder(root))) {
            assertThat(staging.path()).isEmptyDirectory().startsWith(temp);
        }
        if (storage.isLocal(file)) {
            assertThat(storage.localPath(file)).hasContent("text");
        } else {
            assertThatThrownBy(() -> storage.localPath(file)).hasMessageContaining(file);
        }
    }

    protected String create(String name, String content) {
        storage.create(root + "/" + name, content.getBytes(UTF_8));
        return root + "/" + name;
    }

    protected Path staged(byte[] content) throws IOException {
        return Files.write(Files.createTempFile(temp, "staged", ""), content);
    }

    protected List<String> listed(String folder) {
        try (Stream<Storage.Listed> files = storage.list(folder)) {
            return files.map(Storage.Listed::location).toList();
        }
    }

    protected void inParallel(int count, IntConsumer work) {
        ExecutorService threads = Executors.newFixedThreadPool(16);
        try {
            IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            threads.shutdownNow();
        }
    }

    private static byte[] random(int size) {
        byte[] bytes = new byte[size];
        new Random(1).nextBytes(bytes);
        return bytes;
    }
}
