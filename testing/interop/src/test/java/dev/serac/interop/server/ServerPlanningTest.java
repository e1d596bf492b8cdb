package dev.serac.interop.server;

import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.bucket;
import static org.apache.iceberg.expressions.Expressions.day;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.greaterThan;
import static org.apache.iceberg.expressions.Expressions.greaterThanOrEqual;
import static org.apache.iceberg.expressions.Expressions.in;
import static org.apache.iceberg.expressions.Expressions.isNaN;
import static org.apache.iceberg.expressions.Expressions.isNull;
import static org.apache.iceberg.expressions.Expressions.lessThan;
import static org.apache.iceberg.expressions.Expressions.not;
import static org.apache.iceberg.expressions.Expressions.notEqual;
import static org.apache.iceberg.expressions.Expressions.notIn;
import static org.apache.iceberg.expressions.Expressions.notNull;
import static org.apache.iceberg.expressions.Expressions.notStartsWith;
import static org.apache.iceberg.expressions.Expressions.or;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Apache Iceberg's client gets the same tasks from the server as it plans itself. */
class ServerPlanningTest {
    private static final List<Expression> FILTERS = List.of(
            alwaysTrue(),
            equal("shop", "a"),
            notEqual("shop", "a"),
            not(in("shop", "a", "b")),
            isNull("shop"),
            notStartsWith("shop", "b"),
            lessThan("at", "2024-03-02T00:00:00+00:00"),
            greaterThanOrEqual("at", "2024-03-02T00:00:00+00:00"),
            or(lessThan("id", 3), and(greaterThan("price", new BigDecimal("20.50")), notNull("shop"))),
            lessThan("id", 1L << 40),
            isNaN("score"),
            equal(bucket("id", 2), 1),
            greaterThan(day("at"), 19783));

    private static Served served;

    @BeforeAll
    static void start(@TempDir Path folder) {
        served = new Served(folder);
    }

    @AfterAll
    static void stop() throws IOException {
        served.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void filtersDeletesAndTimeTravelGiveTheSameTasks(int version) throws IOException {
        String name = changedTable("t" + version, version);
        Table local = load(name, "client");
        Table remote = load(name, "server");
        long first = local.history().get(0).snapshotId();

        assertThat(remote.newScan().getClass().getSimpleName()).contains("REST");
        assertThat(tasks(local.newScan()))
                .anyMatch(task -> task.contains("POSITION_DELETES"))
                .anyMatch(task -> task.contains("EQUALITY_DELETES"));
        for (Expression filter : FILTERS) {
            assertThat(files(remote.newScan().filter(filter)))
                    .as("%s", filter)
                    .isNotEmpty()
                    .isEqualTo(files(local.newScan().filter(filter)));
        }
        assertThat(tasks(remote.newScan())).isEqualTo(tasks(local.newScan()));
        assertThat(tasks(remote.newScan().useSnapshot(first)))
                .isEqualTo(tasks(local.newScan().useSnapshot(first)));
        assertThat(tasks(remote.newScan().caseSensitive(false).filter(equal("SHOP", "a"))))
                .isEqualTo(tasks(local.newScan().filter(equal("shop", "a"))));
        assertThat(rows(remote, alwaysTrue())).hasSize(27).isEqualTo(rows(local, alwaysTrue()));
        assertThat(rows(remote, lessThan("id", 9))).isEqualTo(rows(local, lessThan("id", 9)));
    }

    @Test
    void bothFormsOfAFilterMeanTheSame() throws IOException {
        String name = changedTable("forms", 2);
        Map<String, Expression> filters = Map.of(
                "{'type':'not-in','term':'shop','values':['a']}", notEqual("shop", "a"),
                "{'type':'gt','left':{'type':'literal','value':3},'right':{'type':'reference','id':1}}",
                        lessThan("id", 3),
                "{'type':'in','child':{'type':'reference','name':'shop'},'values':{'type':'literals','data-type':'string','values':['b']}}",
                        equal("shop", "b"),
                "{'type':'eq','right':1,'left':{'type':'apply','function':['bucket'],'arguments':[2,{'type':'reference','id':1}]}}",
                        equal(bucket("id", 2), 1),
                "{'type':'eq','value':'2024-03-02','term':{'type':'transform','transform':'day','term':'at'}}",
                        equal(day("at"), 19784),
                "{'type':'not','child':{'type':'eq','right':1,'left':{'type':'apply','function':'mine','arguments':[]}}}",
                        alwaysTrue());

        for (Map.Entry<String, Expression> filter : filters.entrySet()) {
            JsonObject plan = ask(
                    name + "/plan",
                    Map.of("filter", new Json.Raw(filter.getKey().replace('\'', '"'))));
            assertThat(filesIn(plan))
                    .as(filter.getKey())
                    .isEqualTo(files(load(name, "client").newScan().filter(filter.getValue())));
        }
    }

    @Test
    void statisticsComeWhenAskedFor() throws IOException {
        String name = changedTable("statistics", 2);
        Function<FileScanTask, String> bounds = task -> nameOf(task.file())
                + task.file().upperBounds().get(1).getInt(0)
                + task.file().valueCounts();

        assertThat(described(load(name, "server").newScan().includeColumnStats(List.of("id")), bounds))
                .isEqualTo(described(load(name, "client").newScan().includeColumnStats(List.of("id")), bounds));
    }

    /** Apache Iceberg's client plans these itself, so the request is ours. */
    @Test
    void anIncrementalScanHasTheFilesOfTheAppends() throws IOException {
        String name = changedTable("incremental", 2);
        Table table = load(name, "client");
        long start = table.history().get(0).snapshotId();
        long end = table.currentSnapshot().snapshotId();
        JsonObject plan = ask(
                name + "/plan",
                Json.object(
                        "start-snapshot-id",
                        start,
                        "end-snapshot-id",
                        end,
                        "filter",
                        Json.object("type", "eq", "term", "shop", "value", "a")));

        assertThat(filesIn(plan))
                .isNotEmpty()
                .isEqualTo(files(table.newIncrementalAppendScan()
                        .fromSnapshotExclusive(start)
                        .toSnapshot(end)
                        .filter(equal("shop", "a"))));
        assertThat(plan.objects("delete-files")).isEmpty();
        assertThat(ask(name + "/plan", Json.object("start-snapshot-id", end, "end-snapshot-id", start))
                        .object("error")
                        .intValue("code"))
                .isEqualTo(400);
    }

    @Test
    void aLargePlanComesInPagesThatLaterCommitsDoNotChange() throws IOException {
        served.warehouse.sql("CREATE TABLE db.large (id INT)");
        Table table = load("large", "client");
        for (int manifest = 0; manifest < 11; manifest++) {
            AppendFiles append = table.newFastAppend();
            for (int file = 0; file < 2501; file++) {
                append.appendFile(Served.entry(table, manifest + "-" + file, 1));
            }
            append.commit();
        }
        assertThat(files(load("large", "server").newScan())).hasSize(11 * 2501).doesNotHaveDuplicates();

        Expression longFilter = notIn("id", IntStream.range(0, 1000).boxed().toList());
        long first = table.history().get(0).snapshotId();
        assertThat(files(load("large", "server").newScan().useSnapshot(first).filter(longFilter)))
                .hasSize(2501)
                .doesNotHaveDuplicates();

        JsonObject plan = ask("large/plan", Map.of());
        Map<String, Object> next =
                Map.of("plan-task", plan.strings("plan-tasks").get(0));
        List<String> before = filesIn(ask("large/tasks", next));
        table.newDelete().deleteFromRowFilter(alwaysTrue()).commit();

        assertThat(filesIn(plan)).hasSize(2501);
        assertThat(filesIn(ask("large/tasks", next))).hasSize(2501).isEqualTo(before);
        assertThat(filesIn(ask("large/plan/" + plan.string("plan-id"), null))).isEqualTo(filesIn(plan));

        table.expireSnapshots()
                .expireOlderThan(Long.MAX_VALUE)
                .deleteWith(kept -> {})
                .commit();
        assertThat(ask("large/tasks", next).object("error").string("type")).isEqualTo("NoSuchPlanTaskException");
    }

    /** Two appends, a position delete, an equality delete and a third append. */
    private static String changedTable(String name, int version) {
        String rows =
                "SELECT i::INT AS id, array('a', 'b', NULL)[i %% 3] AS shop, TIMESTAMP '2024-03-01 00:00:00' + INTERVAL 2 HOURS * i AS at,"
                        + " (i + 0.25)::DECIMAL(9, 2) AS price, if(i = 4, 'NaN'::DOUBLE, i) AS score FROM range(%d, %d) r(i)";
        String table = "db." + name;
        List.of(
                        "CREATE TABLE " + table
                                + " (id INT NOT NULL, shop STRING, at TIMESTAMP, price DECIMAL(9, 2), score DOUBLE)"
                                + " PARTITIONED BY (shop, days(at), bucket(2, id))"
                                + " TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'format-version' = '"
                                + version + "')",
                        "INSERT INTO " + table + " " + rows.formatted(0, 12),
                        "INSERT INTO " + table + " " + rows.formatted(12, 24),
                        "DELETE FROM " + table + " WHERE id IN (1, 13)")
                .forEach(served.warehouse::sql);
        deleteByKey(load(name, "client"), 6);
        served.warehouse.sql("INSERT INTO " + table + " " + rows.formatted(24, 30));
        return name;
    }

    private static void deleteByKey(Table table, int id) {
        Schema key = table.schema().select("id");
        try (CloseableIterable<FileScanTask> tasks =
                table.newScan().filter(equal("id", id)).planFiles()) {
            EqualityDeleteWriter<Record> writer = Parquet.writeDeletes(
                            table.io().newOutputFile(table.location() + "/data/keys.parquet"))
                    .createWriterFunc(GenericParquetWriter::create)
                    .rowSchema(key)
                    .withSpec(table.spec())
                    .withPartition(tasks.iterator().next().partition())
                    .equalityFieldIds(1)
                    .buildEqualityWriter();
            try (writer) {
                writer.write(GenericRecord.create(key).copy("id", id));
            }
            table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Table load(String name, String planning) {
        return served.client(Map.of("scan-planning-mode", planning)).loadTable(TableIdentifier.of("db", name));
    }

    private static List<String> files(Scan<?, FileScanTask, ?> scan) throws IOException {
        return described(scan, task -> nameOf(task.file()));
    }

    private static List<String> tasks(TableScan scan) throws IOException {
        return described(
                scan,
                task -> nameOf(task.file()) + " " + task.spec().partitionToPath(task.partition()) + " "
                        + task.file().firstRowId()
                        + task.deletes().stream()
                                .map(delete -> delete.content()
                                        + nameOf(delete)
                                        + delete.contentOffset()
                                        + delete.equalityFieldIds())
                                .sorted()
                                .toList());
    }

    private static List<String> described(Scan<?, FileScanTask, ?> scan, Function<FileScanTask, String> description)
            throws IOException {
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false)
                    .map(description)
                    .sorted()
                    .toList();
        }
    }

    private static List<String> rows(Table table, Expression filter) throws IOException {
        try (CloseableIterable<Record> rows =
                IcebergGenerics.read(table).where(filter).build()) {
            return StreamSupport.stream(rows.spliterator(), false)
                    .map(Record::toString)
                    .sorted()
                    .toList();
        }
    }

    private static String nameOf(ContentFile<?> file) {
        return file.location();
    }

    private static List<String> filesIn(JsonObject page) {
        return page.objects("file-scan-tasks").stream()
                .map(task -> task.object("data-file").string("file-path"))
                .sorted()
                .toList();
    }

    private static JsonObject ask(String path, Object body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(served.server.uri().resolve("/v1/namespaces/db/tables/" + path));
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(Json.write(body)));
        }
        String reply = HttpClient.newHttpClient()
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join()
                .body();
        return JsonObject.of(Json.parse(reply, path), path);
    }
}
