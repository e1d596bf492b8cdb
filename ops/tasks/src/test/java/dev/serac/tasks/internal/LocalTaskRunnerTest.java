package dev.serac.tasks.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.EngineSettings;
import dev.serac.error.CancelledException;
import dev.serac.rows.internal.RowFileConverter;
import dev.serac.tasks.internal.FileReference.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalTaskRunnerTest {
    private static LocalTaskRunner runner;
    private final Progress progress = Progress.silent();
    private final List<Integer> results = new ArrayList<>();

    @BeforeAll
    static void open(@TempDir Path temp) {
        runner = new LocalTaskRunner(new Engine(
                new EngineSettings(null, 2, temp),
                new LocalStorage(),
                new RowFileConverter(),
                Environment.system(Runnable::run, 1, notice -> {})));
    }

    @AfterAll
    static void close() {
        runner.engine().close();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "100, 2"})
    void runsFewAtOnceAndGivesEachResultOnTheCallersThread(int asked, int allowed) {
        Thread caller = Thread.currentThread();
        AtomicInteger unreported = new AtomicInteger();
        runner.run(
                tasks(40, number -> assertThat(unreported.incrementAndGet()).isLessThanOrEqualTo(allowed)),
                asked,
                progress,
                result -> {
                    assertThat(Thread.currentThread()).isSameAs(caller);
                    unreported.decrementAndGet();
                    results.add(result);
                });
        assertThat(results)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 40).boxed().toList());
    }

    /** The caller needs the other's result to delete what it wrote. */
    @Test
    void aFailureStillHandsOverWhatRanBesideIt() {
        RuntimeException failure = new IllegalStateException("failed");
        List<Task<Integer>> tasks = tasks(2, number -> {
            if (number == 0) {
                throw failure;
            }
        });
        assertThatThrownBy(() -> runner.run(tasks, 2, progress, results::add)).isSameAs(failure);
        assertThat(results).containsExactly(1);
    }

    @Test
    void noTaskStartsAfterAFailure() {
        List<Task<Integer>> tasks = tasks(5, number -> {
            if (number == 2) {
                throw new IllegalStateException("failed");
            }
        });
        assertThatThrownBy(() -> runner.run(tasks, 1, progress, results::add)).hasMessage("failed");
        assertThat(results).containsExactly(0, 1);
    }

    @Test
    void noTaskStartsAfterACancel() {
        assertThatThrownBy(() -> runner.run(tasks(5, number -> progress.cancel()), 1, progress, results::add))
                .isInstanceOf(CancelledException.class);
        assertThat(results).containsExactly(0);
    }

    @Test
    void theJoinShowsEachCandidateWithAllThatKeepAFileOfItsName() {
        List<List<String>> groups = new ArrayList<>();
        try (UnusedFileJoin join = runner.unusedFileJoin(
                IntStream.range(0, 40).mapToObj(i -> source(Kind.OLD, "/t/f" + i)), 40, progress)) {
            join.keep(List.of(
                    source(Kind.KEPT, "/mount/F0"), source(Kind.KEPT, "/t/f39"), source(Kind.KEPT, "/t/other")));
            join.<List<List<String>>>judge(
                    (engine, watcher, found) -> {
                        List<List<String>> seen = new ArrayList<>();
                        found.forEach(group -> seen.add(group.stream()
                                .map(file -> file.kind() + " " + file.location())
                                .toList()));
                        return seen;
                    },
                    1,
                    groups::addAll);
        }
        assertThat(groups)
                .hasSize(40)
                .contains(List.of("OLD /t/f7"))
                .filteredOn(group -> group.size() > 1)
                .containsExactlyInAnyOrder(
                        List.of("OLD /t/f0", "KEPT /mount/F0"), List.of("OLD /t/f39", "KEPT /t/f39"));
    }

    @Test
    void theJoinFailsUnlessItReadsAllThatIsKept() {
        UnusedFileJoin.Source unreadable = (engine, watcher, sink) -> {
            throw new IllegalStateException("unreadable");
        };
        try (UnusedFileJoin join = runner.unusedFileJoin(Stream.of(source(Kind.OLD, "/t/f")), 1, progress)) {
            assertThatThrownBy(() -> join.keep(List.of(source(Kind.KEPT, "/t/g"), unreadable)))
                    .hasMessage("unreadable");
        }
    }

    private static UnusedFileJoin.Source source(Kind kind, String location) {
        return (engine, watcher, sink) -> sink.accept(FileReference.of(location, Location.parse(location), kind, 1));
    }

    private static List<Task<Integer>> tasks(int count, IntConsumer work) {
        return IntStream.range(0, count)
                .<Task<Integer>>mapToObj(number -> (engine, watcher) -> {
                    work.accept(number);
                    return number;
                })
                .toList();
    }
}
