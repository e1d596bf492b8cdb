package dev.serac.catalog.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.CommitBench;
import dev.serac.error.AlreadyExistsException;
import dev.serac.format.internal.manifest.ContentFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class ManyWritersTest extends OnSqliteBench {
    private static final int APPENDS = 8;

    /** A writer in a process of its own. It prints each file whose commit was acknowledged. */
    public static void main(String[] arguments) {
        try (CommitBench own = new SqliteBench(Path.of(arguments[0]))) {
            for (int i = 0; i < APPENDS; i++) {
                ContentFile file = own.data(i);
                own.append(file);
                System.out.println(file.path());
            }
        }
    }

    @Test
    void writersInSeparateProcessesAllSucceed() throws Exception {
        bench.create(T, "format-version", "3", "commit.manifest.min-count-to-merge", "5");
        List<Process> writers = new ArrayList<>();
        List<String> acknowledged = new ArrayList<>();
        try {
            for (int i = 0; i < 3; i++) {
                writers.add(new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                ManyWritersTest.class.getName(),
                                bench.folder.toString())
                        .redirectError(bench.folder.resolve("errors" + i).toFile())
                        .start());
            }
            for (int i = 0; i < writers.size(); i++) {
                acknowledged.addAll(new String(writers.get(i).getInputStream().readAllBytes(), UTF_8)
                        .lines()
                        .toList());
                assertThat(writers.get(i).waitFor())
                        .as(Files.readString(bench.folder.resolve("errors" + i)))
                        .isZero();
            }
        } finally {
            writers.forEach(Process::destroy);
        }
        assertThat(bench.paths()).hasSize(3 * APPENDS).containsExactlyInAnyOrderElementsOf(acknowledged);
        assertThat(bench.tasks()).extracting(task -> task.file().firstRowId()).doesNotHaveDuplicates();
        bench.assertTidy(bench.table());
    }

    @Test
    void ofManyWhoCreateOneNameOneWins() throws Exception {
        int clients = 6;
        CountDownLatch ready = new CountDownLatch(clients);
        Callable<Optional<String>> create = () -> {
            try (CommitBench own = new SqliteBench(bench.folder)) {
                ContentFile file = own.data(1);
                List<Change> changes = List.of(own.creation(T, null), CommitBench.appending(file));
                ready.countDown();
                ready.await();
                try {
                    own.committer.apply(T, null, changes);
                    return Optional.of(file.path());
                } catch (AlreadyExistsException lost) {
                    assertThat(CommitBench.exists(file)).isFalse();
                    return Optional.empty();
                }
            }
        };
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        List<String> winners = new ArrayList<>();
        try {
            for (Future<Optional<String>> result : threads.invokeAll(Collections.nCopies(clients, create))) {
                result.get().ifPresent(winners::add);
            }
        } finally {
            threads.shutdown();
        }
        assertThat(winners).hasSize(1).isEqualTo(bench.paths());
    }
}
