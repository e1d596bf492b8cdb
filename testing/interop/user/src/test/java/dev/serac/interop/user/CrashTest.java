package dev.serac.interop.user;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.core.internal.Environment;
import dev.serac.data.Row;
import dev.serac.maintenance.Verify;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes that are killed, run out of disk, or crowd one table. For a longer run, give {@code -Dkills=N}. */
class CrashTest {
    private static final int KILLED = 137;
    private static final String DIGEST = "SELECT count(*), sum(xxhash64(id, part, n)::DECIMAL(20)) FROM ";

    /** @param after a query for the rows that it leaves */
    private record Work(String name, String statement, String after) {}

    @TempDir
    Path temp;

    private final Random random = new Random(Integer.getInteger("seed", 1));
    private int batches;

    @Test
    void aKilledProcessLeavesTheRowsOfBeforeOrAfter() throws InterruptedException {
        Map<String, Integer> outcomes = new TreeMap<>();
        int wanted = Integer.getInteger("kills", 8);
        for (int kills = 0, tries = 0; kills < wanted; tries++) {
            assertThat(tries).as("tries for %d kills", kills).isLessThan(4 * wanted + 20);
            Path warehouse = temp.resolve("warehouse-" + kills / 8);
            Work work = prepare(warehouse, kills % 4, 2 + kills / 4 % 2);
            List<String> allowed = digests(warehouse, work);
            Set<Path> files = filesIn(warehouse);
            File catalog = warehouse.resolve("catalog.db").toFile();
            long swapped = catalog.lastModified();

            Process process = Product.command(
                            temp,
                            Product.launcher().toString(),
                            "sql",
                            "-w",
                            warehouse.toString(),
                            "-e",
                            work.statement)
                    .start();
            // Two thirds of the kills aim at the commit and at its swap, which take only milliseconds.
            int aim = random.nextInt(3);
            while (process.isAlive()
                    && (aim == 2
                            ? catalog.lastModified() == swapped
                            : filesIn(warehouse).stream()
                                    .noneMatch(file -> !files.contains(file)
                                            && (aim == 0 || file.toString().contains("/metadata/"))))) {
                Thread.sleep(1);
            }
            Thread.sleep(random.nextInt(1 << random.nextInt(aim == 2 ? 5 : 8)));
            int status = process.destroyForcibly().waitFor();

            assertThat(status).as("the status of %s", work.statement).isIn(0, KILLED);
            String rows = soundDigest(warehouse);
            assertThat(rows)
                    .as("the rows after %s", work.statement)
                    .isIn(status == 0 ? allowed.subList(1, 2) : allowed);
            if (status == KILLED) {
                kills++;
                outcomes.merge(
                        work.name
                                + (allowed.get(0).equals(allowed.get(1))
                                        ? ""
                                        : rows.equals(allowed.get(0)) ? ", before" : ", after"),
                        1,
                        Integer::sum);
            }
        }
        System.out.println(wanted + " kills: " + outcomes);
    }

    /** The warehouse is copied to a small file system of the process's own, at the same path, with more room each time until it suffices. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aFullDiskLeavesTheRowsOfBeforeOrAfter(int kind) {
        Path warehouse = temp.resolve("warehouse");
        Work work = prepare(warehouse, kind, 3);
        List<String> allowed = digests(warehouse, work);
        String script = """
                cp -a warehouse outside && mount -t tmpfs tmpfs warehouse && cp -a outside/. warehouse || exit 99
                mount -o remount,size=$(($(df -k --output=used warehouse | tail -1) + $1))k warehouse || exit 99
                serac sql -e "$2"
                status=$?
                rm -r outside && cp -a warehouse outside && umount warehouse && rm -r warehouse && mv outside warehouse || exit 99
                exit $status
                """;
        int failures = 0;
        for (int room = 0;
                ;
                room += Math.max(8, (int) (room * Double.parseDouble(System.getProperty("diskGrowth", "3"))))) {
            Command.Ending ending = Product.command(
                            temp, "unshare", "-rm", "sh", "-c", script, "sh", String.valueOf(room), work.statement)
                    .run();
            assertThat(ending.status())
                    .as("with %d KB free: %s", room, ending.err())
                    .isIn(0, 1, 4);
            assertThat(soundDigest(warehouse))
                    .as("the rows with %d KB free", room)
                    .isIn(
                            ending.status() == 0
                                    ? allowed.subList(1, 2)
                                    : ending.status() == 1 ? allowed.subList(0, 1) : allowed);
            if (ending.status() != 1) {
                break;
            }
            assertThat(ending.err()).containsIgnoringCase(ending.err().contains("SQLITE") ? "disk" : "space");
            failures++;
        }
        assertThat(failures).isPositive();
    }

    @Test
    void eightProcessesInsertAndUpdateFiftyTimesEach() throws InterruptedException {
        Path warehouse = temp.resolve("warehouse");
        try (Serac serac = open(warehouse)) {
            serac.execute("CREATE TABLE db.t (id BIGINT, part INT, n BIGINT); INSERT INTO db.t VALUES (0, -1, 0)");
        }
        List<CompletableFuture<String>> writers = IntStream.range(0, 8)
                .mapToObj(writer -> Product.command(
                        temp,
                        Product.launcher().toString(),
                        "sql",
                        "-e",
                        IntStream.rangeClosed(1, 50)
                                .mapToObj(i ->
                                        "INSERT INTO db.t VALUES (%d, %d, %d); UPDATE db.t SET n = n + 1 WHERE id = 0;"
                                                .formatted(100 * writer + i, writer, i))
                                .collect(joining())))
                .map(command -> CompletableFuture.supplyAsync(command::output, Environment.ownThread("writer")))
                .toList();
        writers.forEach(Environment::await);
        try (Serac serac = open(warehouse)) {
            assertThat(serac.sql("SELECT count(*), count(DISTINCT id), sum(n), max(n) FROM db.t")
                            .toList())
                    .containsExactly(Row.of(401L, 401L, 8L * 1275 + 400, 400L));
            assertThat(serac.table("db.t").snapshots()).hasSize(801);
            assertThat(serac.table("db.t").verify().execute().findings()).isEmpty();
        }
    }

    /** Gives the table small files, deletes and old snapshots, and says what to do to it. */
    private Work prepare(Path warehouse, int kind, int version) {
        try (Serac serac = open(warehouse)) {
            serac.execute(
                    "CREATE TABLE IF NOT EXISTS db.t (id BIGINT, part INT, n BIGINT) PARTITIONED BY (part) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read');"
                            + "ALTER TABLE db.t SET TBLPROPERTIES ('format-version' = '"
                            + Math.max(
                                    version,
                                    serac.tableExists("db.t")
                                            ? serac.table("db.t").formatVersion()
                                            : 2)
                            + "', 'write.merge.mode' = '" + (random.nextBoolean() ? "merge-on-read" : "copy-on-write")
                            + "');"
                            + "INSERT INTO db.t " + newRows() + "; DELETE FROM db.t WHERE id % 97 = " + batches % 97
                            + " AND n % 2 = 0");
        }
        String rows = newRows();
        return switch (kind) {
            case 0 -> new Work("insert", "INSERT INTO db.t " + rows, "FROM db.t UNION ALL " + rows);
            case 1 ->
                new Work(
                        "merge",
                        "MERGE INTO db.t t USING (FROM db.t WHERE id % 5 = 0 UNION ALL " + rows
                                + ") s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = t.n + 1 WHEN NOT MATCHED THEN INSERT *",
                        "SELECT id, part, if(id % 5 = 0, n + 1, n) AS n FROM db.t UNION ALL " + rows);
            case 2 ->
                new Work(
                        "compaction",
                        "CALL system.rewrite_data_files(table => 'db.t', options => map('rewrite-all', 'true', 'partial-progress.enabled', '"
                                + random.nextBoolean() + "'))",
                        "FROM db.t");
            default ->
                new Work("expiry", "CALL system.expire_snapshots(table => 'db.t', older_than => now())", "FROM db.t");
        };
    }

    private String newRows() {
        long first = 3000L * batches++;
        return "SELECT id, CAST(id % 6 AS INT) AS part, pmod(xxhash64(id), 1000) AS n FROM range(" + first + ", "
                + (first + 3000) + ")";
    }

    /** Of the rows before and after. */
    private static List<String> digests(Path warehouse, Work work) {
        try (Serac serac = open(warehouse)) {
            return Stream.of("db.t", "(" + work.after + ")")
                    .map(rows ->
                            serac.sql(DIGEST + rows).toList().get(0).values().toString())
                    .toList();
        }
    }

    private static String soundDigest(Path warehouse) {
        try (Serac serac = open(warehouse)) {
            Verify.Result result = serac.table("db.t").verify().deep(true).execute();
            assertThat(result.findings()).isEmpty();
            assertThat(result.unchecked()).isEmpty();
            return serac.sql(DIGEST + "db.t").toList().get(0).values().toString();
        }
    }

    private static Serac open(Path warehouse) {
        return Serac.builder(warehouse).notices(notice -> {}).open();
    }

    /** Files may vanish meanwhile. */
    private static Set<Path> filesIn(Path folder) {
        File[] children = folder.toFile().listFiles();
        return children == null
                ? Set.of(folder)
                : Stream.of(children)
                        .filter(child -> !child.getName().startsWith("catalog.db"))
                        .flatMap(child -> filesIn(child.toPath()).stream())
                        .collect(Collectors.toSet());
    }
}
