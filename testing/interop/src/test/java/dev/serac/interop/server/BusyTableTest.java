package dev.serac.interop.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Apache Iceberg's clients append to one table at once. */
class BusyTableTest {
    private static final TableIdentifier NAME = TableIdentifier.of("db", "t");
    private static final String REBASE = "'serac.commit.rebase-appends' = 'true'";

    private Served served;
    private Table other;

    @BeforeEach
    void start(@TempDir Path folder) {
        served = new Served(folder);
    }

    @AfterEach
    void stop() throws IOException {
        served.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'format-version' = '3'",
                "'format-version' = '3', " + REBASE,
                "'format-version' = '1', " + REBASE
            })
    void everyAppendLandsOnceWithRowIdsOfItsOwn(String properties) throws Exception {
        create(properties + ", 'commit.retry.num-retries' = '20', 'commit.manifest.min-count-to-merge' = '25'");
        List<Callable<Object>> writers = new ArrayList<>();
        for (int writer = 0; writer < 6; writer++) {
            Table table = served.client(Map.of()).loadTable(NAME);
            String prefix = writer + "-";
            writers.add(Executors.callable(() -> IntStream.range(0, 10)
                    .forEach(i -> table.newAppend()
                            .appendFile(Served.entry(table, prefix + i, 5))
                            .commit())));
        }
        ExecutorService threads = Executors.newFixedThreadPool(writers.size());
        for (Future<Object> writer : threads.invokeAll(writers)) {
            writer.get();
        }
        threads.shutdown();

        List<DataFile> files = files();
        assertThat(files).extracting(DataFile::location).hasSize(60).doesNotHaveDuplicates();
        assertThat(other.currentSnapshot().summary())
                .containsEntry("total-records", "300")
                .containsEntry("total-data-files", "60");
        assertThat(other.history()).hasSize(60);
        for (Snapshot snapshot : other.snapshots()) {
            assertThat(files)
                    .filteredOn(file -> file.dataSequenceNumber() == snapshot.sequenceNumber())
                    .hasSize(snapshot.sequenceNumber() == 0 ? 60 : 1);
        }
        if (properties.contains("'3'")) {
            assertThat(files.stream()
                            .flatMap(file -> LongStream.range(file.firstRowId(), file.firstRowId() + 5)
                                    .boxed()))
                    .doesNotHaveDuplicates()
                    .allMatch(id -> id
                            < ((HasTableOperations) other)
                                    .operations()
                                    .current()
                                    .nextRowId());
        }
    }

    @Test
    void anOvertakenAppendMovesBehindAnUpdateAndKeepsItsRows() {
        create("'format-version' = '3', 'write.update.mode' = 'merge-on-read', 'commit.retry.num-retries' = '0', "
                + REBASE);
        served.warehouse.sql("INSERT INTO db.t VALUES (1), (2)");
        served.warehouse.sql("CREATE TABLE db.source AS SELECT 7 AS id");
        Table source = served.client(Map.of()).loadTable(TableIdentifier.of("db", "source"));
        DataFile file = filesOf(source).get(0);

        overtakenBy(() -> served.warehouse.sql("UPDATE db.t SET id = 3 WHERE id = 1"))
                .newAppend()
                .appendFile(file)
                .commit();

        assertThat(served.warehouse
                        .sql("SELECT id, _row_id, _last_updated_sequence_number FROM db.t ORDER BY id")
                        .toList())
                .containsExactly(Row.of(2, 1L, 1L), Row.of(3, 0L, 2L), Row.of(7, 3L, 3L));
    }

    @Test
    void withoutThePropertyAnOvertakenAppendConflicts() {
        create("'commit.retry.num-retries' = '0'");

        assertConflicts(
                () -> append("other"),
                table -> table.newAppend()
                        .appendFile(Served.entry(table, "own", 1))
                        .commit());
    }

    @Test
    void whatIsNoPureAppendConflictsEvenSo() {
        create("'commit.retry.num-retries' = '0', " + REBASE);
        append("first");
        long first = other.currentSnapshot().snapshotId();
        Consumer<Table> plain = table ->
                table.newAppend().appendFile(Served.entry(table, "own", 1)).commit();

        assertConflicts(
                () -> append("a"),
                table -> table.newOverwrite()
                        .deleteFile(Served.entry(table, "first", 1))
                        .addFile(Served.entry(table, "own", 1))
                        .commit());
        assertConflicts(
                () -> append("b"),
                table -> table.newAppend()
                        .appendFile(Served.entry(table, "own", 1))
                        .set("flink.job-id", "j")
                        .commit());
        assertConflicts(() -> other.manageSnapshots().rollbackTo(first).commit(), plain);
        assertConflicts(
                () -> {
                    other.updateSchema()
                            .addColumn("more", Types.IntegerType.get())
                            .commit();
                    append("c");
                },
                plain);
        other.updateProperties().set("commit.manifest.min-count-to-merge", "2").commit();
        assertConflicts(() -> append("d"), plain);
    }

    private void assertConflicts(Runnable overtaker, Consumer<Table> change) {
        assertThatThrownBy(() -> change.accept(overtakenBy(overtaker))).isInstanceOf(CommitFailedException.class);
        assertThat(files()).noneMatch(file -> file.location().endsWith("own.parquet"));
    }

    private void create(String properties) {
        served.warehouse.sql("CREATE TABLE db.t (id INT) TBLPROPERTIES (" + properties + ")");
        other = served.client(Map.of()).loadTable(NAME);
    }

    private void append(String name) {
        other.newFastAppend().appendFile(Served.entry(other, name, 1)).commit();
    }

    /** A table whose commit is ready to be sent when another lands. */
    private Table overtakenBy(Runnable overtaker) {
        TableOperations real = ((HasTableOperations) served.client(Map.of()).loadTable(NAME)).operations();
        Object late = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TableOperations.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("commit")) {
                        return method.invoke(real, arguments);
                    }
                    overtaker.run();
                    real.commit((TableMetadata) arguments[0], (TableMetadata) arguments[1]);
                    return null;
                });
        return new BaseTable((TableOperations) late, "t");
    }

    private List<DataFile> files() {
        other.refresh();
        return filesOf(other);
    }

    private static List<DataFile> filesOf(Table table) {
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false)
                    .map(FileScanTask::file)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
