package dev.serac.interop.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.internal.config.ConfiguredCatalogs;
import dev.serac.tasks.internal.FileReference;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import dev.serac.tasks.internal.TaskRunner;
import dev.serac.tasks.internal.UnusedFileJoin;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every {@link TaskRunner} promises. The tasks run in this process, so they can tell the test what they do. */
abstract class TaskRunnerContract {
    static final TableName NAME = TableName.of("db", "t");
    static final AtomicInteger STARTED = new AtomicInteger();
    private static final AtomicInteger RUNNING = new AtomicInteger();
    private static final AtomicInteger MOST_RUNNING = new AtomicInteger();

    @TempDir
    Path folder;

    final List<String> notices = new CopyOnWriteArrayList<>();
    Warehouse warehouse;
    TableMetadata table;
    TaskRunner runner;

    abstract TaskRunner.Factory runners(ConfiguredCatalogs catalogs);

    @BeforeEach
    void open() {
        STARTED.set(0);
        MOST_RUNNING.set(0);
        warehouse = new SeracBuilder(folder)
                .threads(2)
                .notices(notices::add)
                .property("s3.secret-access-key", "a-secret-of-the-store")
                .open();
        warehouse.execute("CREATE TABLE db.t (id BIGINT)");
        notices.clear();
        table = warehouse.catalogs().get("local").findTable(NAME).orElseThrow();
        runner = runnerOf(runners(warehouse.catalogs()));
    }

    @AfterEach
    void close() {
        warehouse.close();
    }

    record Square(long number) implements Task<List<Long>> {
        @Override
        public List<Long> run(Engine engine, Progress progress) {
            MOST_RUNNING.accumulateAndGet(RUNNING.incrementAndGet(), Math::max);
            Environment.sleep(Duration.ofMillis(5));
            RUNNING.decrementAndGet();
            progress.advance(2);
            return List.of(number, number * number);
        }
    }

    /** Writes a file. The one with a problem fails instead. */
    record Write(TableMetadata table, String problem) implements Task<String> {
        @Override
        public String run(Engine engine, Progress progress) {
            STARTED.incrementAndGet();
            if (!problem.isEmpty()) {
                throw new DamagedFileException("s3://bucket/file", problem);
            }
            String location = new TableLocations(table)
                    .dataFile(null, engine.environment().newId() + ".bin");
            engine.storage().create(location, new byte[1]);
            return location;
        }

        @Override
        public Optional<TableMetadata> writesFor() {
            return Optional.of(table);
        }
    }

    record Query(String sql) implements Task<String> {
        @Override
        public String run(Engine engine, Progress progress) {
            List<String> answer = new ArrayList<>();
            engine.environment().notices().accept("Asking.");
            try (Workspace workspace = progress.watching(engine.workspace(ZoneOffset.UTC))) {
                workspace.execute("SELECT 1");
                STARTED.incrementAndGet();
                workspace.forEachRow(sql, row -> answer.add(row.getString(1)));
            } finally {
                STARTED.decrementAndGet();
            }
            return answer.get(0);
        }
    }

    /** Names the multiples of a step below an end, and fails there if told to. */
    record Multiples(int step, int end, FileReference.Kind kind, boolean fails) implements UnusedFileJoin.Source {
        @Override
        public void emit(Engine engine, Progress progress, Consumer<FileReference> sink) {
            for (int i = 0; i < end; i += step) {
                sink.accept(new FileReference("é" + i, "s3://bucket/" + step + "/É" + i, kind, i));
            }
            if (fails) {
                throw new NotFoundException("The manifest is gone.");
            }
        }
    }

    record Unkept() implements UnusedFileJoin.Judge<List<Long>> {
        @Override
        public List<Long> judge(Engine engine, Progress progress, UnusedFileJoin.Groups groups) {
            List<Long> numbers = new ArrayList<>();
            groups.forEach(group -> {
                assertThat(group)
                        .anyMatch(mention -> !mention.isKept())
                        .allMatch(mention -> mention.size() == group.get(0).size());
                if (group.stream().noneMatch(FileReference::isKept)) {
                    numbers.add(group.get(0).size());
                }
            });
            return numbers;
        }
    }

    @Test
    void eachResultComesOnceAndOnTheCallingThread() {
        Thread caller = Thread.currentThread();
        AtomicLong done = new AtomicLong();
        List<List<Long>> results = new ArrayList<>();

        runner.run(squares(40), Integer.MAX_VALUE, new Progress((step, units, total) -> done.set(units)), result -> {
            assertThat(Thread.currentThread()).isSameAs(caller);
            results.add(result);
        });

        assertThat(results)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 40).mapToObj(i -> List.of(i, i * i)).toList());
        assertThat(done).hasValue(80);
    }

    @Test
    void resultsCanComeInOrder() {
        List<Long> numbers = new ArrayList<>();

        runner.runInOrder(squares(20), Progress.silent(), result -> numbers.add(result.get(0)));

        assertThat(numbers).isEqualTo(LongStream.range(0, 20).boxed().toList());
    }

    @Test
    void noMoreRunAtOnceThanAllowed() {
        runner.run(squares(8), 1, Progress.silent(), result -> {});

        assertThat(MOST_RUNNING).hasValue(1);
    }

    @Test
    void theFilesThatStayAreThoseOfTheResults() {
        List<String> results = new ArrayList<>();

        runner.run(Collections.nCopies(6, new Write(table, "")), Integer.MAX_VALUE, Progress.silent(), results::add);

        assertThat(results).hasSize(6);
        assertThat(written()).containsExactlyInAnyOrderElementsOf(results);
    }

    @Test
    void aFailureKeepsItsKindAndStopsTheRun() {
        List<Write> tasks = new ArrayList<>(Collections.nCopies(200, new Write(table, "")));
        tasks.set(4, new Write(table, "it is cut short"));
        List<String> results = new ArrayList<>();

        assertThatThrownBy(() -> runner.run(tasks, Integer.MAX_VALUE, Progress.silent(), results::add))
                .isInstanceOf(DamagedFileException.class)
                .hasMessage(new DamagedFileException("s3://bucket/file", "it is cut short").getMessage());

        assertThat(STARTED.get()).isLessThan(100);
        awaitWritten(results);
    }

    @Test
    void aFailureOfTheConsumerStopsItToo() {
        List<String> results = new ArrayList<>();

        assertThatThrownBy(() -> runner.run(
                        Collections.nCopies(200, new Write(table, "")), Integer.MAX_VALUE, Progress.silent(), file -> {
                            results.add(file);
                            throw new CommitConflictException("Another writer came first.");
                        }))
                .isInstanceOf(CommitConflictException.class);

        assertThat(STARTED.get()).isLessThan(100);
        awaitWritten(results);
    }

    @Test
    void aTaskHasAnEngineAndItsNoticesReachTheUser() {
        List<String> results = new ArrayList<>();

        runner.run(List.of(new Query("SELECT sum(range) FROM range(100)")), 1, Progress.silent(), results::add);

        assertThat(results).containsExactly("4950");
        assertThat(notices).containsExactly("Asking.");
    }

    @Test
    void cancellingStopsARunningQuery() {
        Progress progress = Progress.silent();
        Query endless = new Query("SELECT count(*) FROM range(1000000000000000) t(n) WHERE n % 7 = 9");
        CompletableFuture<Void> run = CompletableFuture.runAsync(
                () -> runner.run(List.of(endless), 1, progress, answer -> {}), Environment.ownThread("caller"));
        await(() -> STARTED.get() == 1);

        await(() -> {
            progress.cancel();
            return run.isDone() && STARTED.get() == 0;
        });

        assertThatThrownBy(() -> Environment.await(run)).isInstanceOf(CancelledException.class);
    }

    @Test
    void aSieveShowsEachCandidateWithAllThatKeepIt() {
        int end = 300_000;
        try (UnusedFileJoin unusedFileJoin = runner.unusedFileJoin(
                Stream.of(
                        new Multiples(2, end, FileReference.Kind.DATA, false),
                        new Multiples(3, end, FileReference.Kind.OLD, false)),
                1_000_000,
                Progress.silent())) {
            unusedFileJoin.keep(List.of(new Multiples(5, 2 * end, FileReference.Kind.KEPT, false)));
            assertUnkept(
                    unusedFileJoin, LongStream.range(0, end).filter(i -> (i % 2 == 0 || i % 3 == 0) && i % 5 != 0));

            unusedFileJoin.keep(List.of());
            unusedFileJoin.keep(List.of(new Multiples(2, end, FileReference.Kind.KEPT, false)));
            assertUnkept(unusedFileJoin, LongStream.range(0, end).filter(i -> i % 2 != 0 && i % 3 == 0 && i % 5 != 0));
        }
    }

    @Test
    void aSieveFailsUnlessItReadsAllThatIsKept() {
        try (UnusedFileJoin unusedFileJoin = runner.unusedFileJoin(
                Stream.of(new Multiples(1, 10, FileReference.Kind.DATA, false)), 10, Progress.silent())) {
            assertThatThrownBy(() -> unusedFileJoin.keep(List.of(new Multiples(2, 10, FileReference.Kind.KEPT, true))))
                    .isInstanceOf(NotFoundException.class)
                    .hasMessageStartingWith("The manifest is gone.");
        }
    }

    @Test
    void thereMayBeNothingToDo() {
        runner.run(squares(0), 1, Progress.silent(), result -> fail("There is no task."));
        try (UnusedFileJoin unusedFileJoin = runner.unusedFileJoin(Stream.empty(), 0, Progress.silent())) {
            assertUnkept(unusedFileJoin, LongStream.empty());
        }
    }

    TaskRunner runnerOf(TaskRunner.Factory runners) {
        Catalog catalog = warehouse.catalogs().get("local");
        return runners.runnerFor(catalog, NAME, warehouse.engine().over(catalog.storage()));
    }

    /** All in the table's folder but its metadata file. */
    List<String> written() {
        try (Stream<Storage.Listed> files = new LocalStorage().list(table.location())) {
            return files.map(Storage.Listed::location)
                    .filter(file -> !file.endsWith(".metadata.json"))
                    .toList();
        }
    }

    /** An attempt that was under way when its run failed cleans up after itself, a moment later. */
    void awaitWritten(List<String> files) {
        await(() -> Set.copyOf(written()).equals(Set.copyOf(files)));
    }

    static void await(BooleanSupplier condition) {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertThat(tries).as("tries while waiting").isLessThan(6000);
            Environment.sleep(Duration.ofMillis(20));
        }
    }

    private static void assertUnkept(UnusedFileJoin unusedFileJoin, LongStream expected) {
        List<Long> numbers = new ArrayList<>();
        unusedFileJoin.judge(new Unkept(), Integer.MAX_VALUE, numbers::addAll);
        assertThat(numbers.stream().mapToLong(Long::longValue).sorted().toArray())
                .isEqualTo(expected.toArray());
    }

    private static List<Square> squares(int count) {
        return LongStream.range(0, count).mapToObj(Square::new).toList();
    }
}
