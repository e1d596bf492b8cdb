package dev.serac.simulation;

import static java.util.stream.Collectors.joining;

import dev.serac.Session;
import dev.serac.UpsertWriter;
import dev.serac.data.Row;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Makes up a table and operations on it. There are few keys, so that operations meet. Every value is new, so that no lost or doubled write hides. */
final class Workload {
    private static final int SHARED_KEYS = 12;

    private final Random random;
    private final String table;
    private final int version;
    private final boolean branches;
    /** Each run leaves some kinds out, so that the others meet more often. */
    private final List<Function<TableMetadata, Operation>> kinds = new ArrayList<>();

    private long nextKey = SHARED_KEYS;
    private long nextValue = 1;

    Workload(Random random, String table) {
        this.random = random;
        this.table = table;
        this.version = pick(List.of(1, 2, 2, 2, 3, 3, 3));
        this.branches = random.nextInt(3) == 0;
        List<Function<TableMetadata, Operation>> all = new ArrayList<>(List.of(
                this::insert,
                this::delete,
                this::delete,
                this::update,
                this::merge,
                this::overwrite,
                this::transaction,
                this::readingStatement,
                this::readingStatement,
                this::readingTransaction,
                this::compaction,
                this::compaction,
                this::otherRewrite,
                this::expiry,
                this::orphanRemoval,
                this::evolution,
                this::rollback));
        if (version > 1) {
            all.addAll(List.of(this::upsert, this::upsert));
        }
        if (branches) {
            all.addAll(List.of(
                    this::refChange, this::refChange, this::refTransaction, this::refTransaction, this::auditedWrite));
        }
        if (branches && random.nextInt(3) == 0) {
            // Among all the other kinds, a read of one branch seldom meets a move of it.
            all = new ArrayList<>(List.of(
                    this::readingStatement,
                    this::readingTransaction,
                    this::rollback,
                    this::refChange,
                    this::refTransaction));
        }
        Collections.shuffle(all, random);
        kinds.addAll(all.subList(0, 4 + random.nextInt(all.size() - 3)));
    }

    String creation(String location) {
        String modes = Stream.of("delete", "update", "merge")
                .map(command -> ", 'write." + command + ".mode' = '"
                        + (version > 1 && random.nextInt(3) > 0 ? "merge-on-read" : "copy-on-write") + "'")
                .collect(joining());
        return "CREATE TABLE " + table + " (k BIGINT NOT NULL, p INT NOT NULL, v BIGINT) "
                + (random.nextBoolean() ? "PARTITIONED BY (p)" : "")
                + " " + location + " TBLPROPERTIES ('format-version' = '" + version
                + "', 'commit.manifest.min-count-to-merge' = '"
                + pick(List.of(2, 100))
                + "', 'write.metadata.delete-after-commit.enabled' = '" + random.nextBoolean()
                + "', 'write.metadata.previous-versions-max' = '3', 'write.wap.enabled' = 'true'"
                + modes + "); ALTER TABLE " + table + " SET IDENTIFIER FIELDS k" + (random.nextBoolean() ? ", p" : "");
    }

    /** The first rows, in several files. */
    List<Operation> beginning() {
        List<Operation> first = new ArrayList<>();
        for (long start = 0; start < SHARED_KEYS; start += SHARED_KEYS / 2) {
            Map<Long, Long> rows = valuesFor(LongStream.range(start, start + SHARED_KEYS / 2));
            first.add(Operation.rows(
                    "INSERT INTO " + table + " " + values(rows), SnapshotRef.MAIN, true, all -> all.putAll(rows)));
        }
        if (branches) {
            first.add(Operation.ref("ALTER TABLE " + table + " CREATE BRANCH side", "side"));
        }
        return first;
    }

    Operation next(TableMetadata now) {
        return pick(kinds).apply(now);
    }

    /** Mostly one that gives up files or deletes them. */
    Operation nextThatFreesFiles(TableMetadata now) {
        return switch (random.nextInt(8)) {
            case 0, 1 -> overwrite(now);
            case 2, 3, 4 -> expiry(now);
            case 5 -> orphanRemoval(now);
            default -> next(now);
        };
    }

    private Operation insert(TableMetadata now) {
        String branch = branchOf(now);
        Map<Long, Long> rows = newRows();
        return Operation.rows("INSERT INTO " + on(branch) + " " + values(rows), branch, true, all -> all.putAll(rows));
    }

    private Operation delete(TableMetadata now) {
        String branch = branchOf(now);
        Where where = where();
        return Operation.rows(
                "DELETE FROM " + on(branch) + " WHERE " + where.sql,
                branch,
                true,
                all -> all.entrySet().removeIf(row -> where.test.test(row.getKey(), row.getValue())));
    }

    private Operation update(TableMetadata now) {
        String branch = branchOf(now);
        Where where = where();
        long step = 1000 * nextValue++ + 1;
        return Operation.rows(
                "UPDATE " + on(branch) + " SET v = v + " + step + " WHERE " + where.sql,
                branch,
                true,
                all -> all.replaceAll((key, value) -> where.test.test(key, value) ? value + step : value));
    }

    private Operation merge(TableMetadata now) {
        String branch = branchOf(now);
        Map<Long, Long> rows = sharedRows();
        return Operation.rows(
                "MERGE INTO " + on(branch) + " t USING (" + values(rows) + ") AS s(k, p, v) ON t.k = s.k"
                        + " WHEN MATCHED THEN UPDATE SET v = t.v + s.v WHEN NOT MATCHED THEN INSERT *",
                branch,
                true,
                all -> rows.forEach((key, value) -> all.merge(key, value, Long::sum)));
    }

    private Operation overwrite(TableMetadata now) {
        String branch = branchOf(now);
        Map<Long, Long> rows = sharedRows();
        return Operation.rows("INSERT OVERWRITE " + on(branch) + " " + values(rows), branch, false, all -> {
            all.clear();
            all.putAll(rows);
        });
    }

    private Operation transaction(TableMetadata now) {
        String branch = branchOf(now);
        Map<Long, Long> rows = newRows();
        long own = rows.keySet().iterator().next();
        long shared = random.nextInt(SHARED_KEYS);
        long step = 1000 * nextValue++;
        String layout = random.nextInt(3) == 0
                ? "ALTER TABLE " + table + " ADD PARTITION FIELD bucket(" + (3 + nextValue++) + ", k); "
                : "";
        return Operation.rows(
                "BEGIN; " + layout + "INSERT INTO " + on(branch) + " " + values(rows) + "; UPDATE " + on(branch)
                        + " SET v = v + " + step + " WHERE k IN (" + own + ", " + shared + "); COMMIT",
                branch,
                true,
                all -> {
                    all.putAll(rows);
                    all.replaceAll((key, value) -> key == own || key == shared ? value + step : value);
                });
    }

    /** A statement whose subquery or source decides what it writes. It may read another branch than it writes. */
    private Operation readingStatement(TableMetadata now) {
        String branch = branchOf(now);
        String read = eitherBranch(now);
        Where where = where();
        long shared = random.nextInt(SHARED_KEYS);
        long fresh = nextKey++;
        long value = 1000 * nextValue++;
        String total = "(SELECT " + value + " + coalesce(sum(v), 0) FROM " + on(read) + " WHERE " + where.sql + ")";
        return switch (random.nextInt(5)) {
            case 0 ->
                statement(
                        "INSERT INTO " + on(branch) + " SELECT " + row(shared, value) + " WHERE NOT EXISTS (FROM "
                                + on(branch) + " WHERE k = " + shared + ")",
                        branch,
                        (all, branches) -> all.putIfAbsent(shared, value));
            case 1 ->
                statement(
                        "INSERT INTO " + on(branch) + " SELECT "
                                + row(fresh, "(SELECT count(*) FROM " + on(read) + ") + " + value),
                        branch,
                        (all, branches) -> all.put(fresh, branches.apply(read).size() + value));
            case 2 ->
                statement(
                        "INSERT INTO " + on(branch) + " SELECT " + row(fresh, total),
                        branch,
                        (all, branches) -> all.put(fresh, value + where.sum(branches.apply(read))));
            case 3 ->
                statement(
                        "UPDATE " + on(branch) + " SET v = " + total + " WHERE k = " + shared,
                        branch,
                        (all, branches) -> all.replace(shared, value + where.sum(branches.apply(read))));
            default ->
                statement(
                        "MERGE INTO " + on(branch) + " t USING (VALUES (" + row(shared, value) + "), ("
                                + row(fresh, value) + ")) AS s(k, p, v) ON t.k = s.k WHEN NOT MATCHED THEN INSERT *",
                        branch,
                        (all, branches) -> List.of(shared, fresh).forEach(key -> all.putIfAbsent(key, value)));
        };
    }

    private static Operation statement(String sql, String branch, Operation.Effect effect) {
        return Operation.deciding(sql, branch, true, effect, session -> session.execute(sql));
    }

    /** The program itself carries a total from a query to an insert, after a delete that may match nothing. */
    private Operation readingTransaction(TableMetadata now) {
        String branch = branchOf(now);
        String read = eitherBranch(now);
        Where where = where();
        long gone = random.nextInt(SHARED_KEYS);
        long fresh = nextKey++;
        String query = "SELECT k, v FROM " + on(read) + " WHERE " + where.sql;
        String delete = "DELETE FROM " + on(branch) + " WHERE k = " + gone;
        return Operation.deciding(
                "BEGIN; " + query + "; " + delete + "; insert the total as " + fresh + "; COMMIT",
                branch,
                true,
                (all, branches) -> {
                    all.remove(gone);
                    all.put(fresh, where.sum(branches.apply(read)));
                },
                session -> {
                    session.begin();
                    long total = where.sum(rowsOf(session, query));
                    session.execute(
                            delete + "; INSERT INTO " + on(branch) + " VALUES (" + row(fresh, total) + "); COMMIT");
                });
    }

    /** A transaction that moves a branch or tag. */
    private Operation refTransaction(TableMetadata now) {
        record Move(String sql, String source, String ref) {}
        Move move = pick(List.of(
                new Move("ALTER TABLE " + table + " CREATE OR REPLACE TAG kept", "main", "kept"),
                new Move("ALTER TABLE " + table + " REPLACE BRANCH side", "main", "side"),
                new Move("CALL system.set_current_snapshot('" + table + "', ref => 'side')", "side", "main"),
                new Move("CALL system.fast_forward('" + table + "', 'main', 'side')", "side", "main")));
        Map<String, Map<Long, Long>> saw = new HashMap<>();
        return new Operation(
                "BEGIN; " + move.sql + "; COMMIT",
                Operation.Kind.REF,
                move.ref,
                (rows, branches) -> {},
                false,
                session -> {
                    session.begin();
                    saw.put(Operation.SOURCE, rowsSeen(session, move.source));
                    saw.put(Operation.REPLACED, rowsSeen(session, move.ref));
                    session.execute(move.sql + "; COMMIT");
                },
                saw);
    }

    /** By snapshot id, so that the read is none that the commit would check. */
    private Map<Long, Long> rowsSeen(Session session, String ref) {
        Long id = session.table(table).refs().get(ref);
        return id == null ? Map.of() : rowsOf(session, "SELECT k, v FROM " + table + " VERSION AS OF " + id);
    }

    private static Map<Long, Long> rowsOf(Session session, String query) {
        Map<Long, Long> rows = new TreeMap<>();
        session.sql(query).toList().forEach(row -> rows.put(row.get("k", Long.class), row.get("v", Long.class)));
        return rows;
    }

    /** With an audit branch set, an insert goes there, and what cannot be staged changes nothing. */
    private Operation auditedWrite(TableMetadata now) {
        String set = "SET spark.wap.branch = side; ";
        if (random.nextBoolean()) {
            return Operation.upkeep(set + rollback(now).text());
        }
        Map<Long, Long> rows = newRows();
        return Operation.rows(set + "INSERT INTO " + table + " " + values(rows), "side", true, all -> all.putAll(rows));
    }

    private static String row(long key, Object value) {
        return key + ", " + partOf(key) + ", " + value;
    }

    private Operation upsert(TableMetadata now) {
        String branch = branchOf(now);
        Map<Long, Long> rows = sharedRows();
        long gone = random.nextInt(SHARED_KEYS);
        String writerId = "writer-" + nextValue++;
        return new Operation(
                "upsert " + rows + " and delete " + gone + " on " + branch,
                Operation.Kind.ROWS,
                branch,
                all -> {
                    all.putAll(rows);
                    all.remove(gone);
                },
                false,
                session -> {
                    UpsertWriter writer = session.table(table).onBranch(branch).upsertWriter(writerId);
                    rows.forEach((key, value) -> writer.upsert(Row.of(key, partOf(key), value)));
                    writer.delete(Row.named(List.of("k", "p"), List.of(gone, partOf(gone))));
                    writer.commit(1);
                });
    }

    private Operation compaction(TableMetadata now) {
        return call(
                "rewrite_data_files",
                (random.nextInt(3) == 0 ? "strategy => 'sort', sort_order => 'v DESC', " : "") + "branch => '"
                        + branchOf(now)
                        + "', options => map('rewrite-all', 'true', 'partial-progress.enabled', '"
                        + (random.nextInt(4) == 0)
                        + "', 'use-starting-sequence-number', '" + (random.nextInt(4) > 0)
                        + "', 'remove-dangling-deletes', '" + random.nextBoolean() + "')");
    }

    private Operation otherRewrite(TableMetadata now) {
        return switch (now.formatVersion() == 1 ? 0 : random.nextInt(4)) {
            case 0 -> call("rewrite_manifests", "");
            case 1 -> call("rewrite_position_delete_files", "options => map('rewrite-all', 'true')");
            default -> call("convert_equality_deletes", "");
        };
    }

    private Operation expiry(TableMetadata now) {
        return call(
                "expire_snapshots",
                "older_than => TIMESTAMP '2100-01-01 00:00:00', retain_last => " + (1 + random.nextInt(3))
                        + ", clean_expired_metadata => " + random.nextBoolean());
    }

    private Operation orphanRemoval(TableMetadata now) {
        return call("remove_orphan_files", "");
    }

    private Operation evolution(TableMetadata now) {
        return Operation.upkeep("ALTER TABLE " + table
                + pick(List.of(
                        " ADD PARTITION FIELD p",
                        " DROP PARTITION FIELD p",
                        " ADD PARTITION FIELD bucket(2, k)",
                        " ADD COLUMN extra INT; ALTER TABLE " + table + " DROP COLUMN extra",
                        " SET TBLPROPERTIES ('format-version' = '" + Math.min(3, now.formatVersion() + 1) + "')")));
    }

    private Operation rollback(TableMetadata now) {
        return Operation.ref(
                "CALL system.set_current_snapshot('" + table + "', "
                        + pick(now.snapshots()).id() + ")",
                SnapshotRef.MAIN);
    }

    private Operation refChange(TableMetadata now) {
        String version = " AS OF VERSION " + pick(now.snapshots()).id();
        return switch (random.nextInt(5)) {
            case 0 -> Operation.ref("ALTER TABLE " + table + " CREATE OR REPLACE BRANCH side" + version, "side");
            case 1 -> Operation.ref("ALTER TABLE " + table + " CREATE OR REPLACE TAG kept" + version, "kept");
            case 2 -> Operation.ref("ALTER TABLE " + table + " DROP TAG IF EXISTS kept", "kept");
            case 3 -> Operation.ref("CALL system.fast_forward('" + table + "', 'main', 'side')", SnapshotRef.MAIN);
            default -> Operation.ref("CALL system.fast_forward('" + table + "', 'side', 'main')", "side");
        };
    }

    private Operation call(String procedure, String arguments) {
        return Operation.upkeep("CALL system." + procedure + "(table => '" + table + "'"
                + (arguments.isEmpty() ? "" : ", ") + arguments + ")");
    }

    private record Where(String sql, BiPredicate<Long, Long> test) {
        long sum(Map<Long, Long> rows) {
            return rows.entrySet().stream()
                    .filter(row -> test.test(row.getKey(), row.getValue()))
                    .mapToLong(Map.Entry::getValue)
                    .sum();
        }
    }

    private Where where() {
        long key = random.nextInt(SHARED_KEYS);
        return switch (random.nextInt(5)) {
            case 0 -> new Where("p = " + partOf(key), (k, v) -> partOf(k) == partOf(key));
            case 1 -> new Where("k BETWEEN " + key + " AND " + (key + 5), (k, v) -> k >= key && k <= key + 5);
            case 2 -> new Where("v % 4 = " + key % 4, (k, v) -> v % 4 == key % 4);
            default -> new Where("k = " + key, (k, v) -> k == key);
        };
    }

    private String branchOf(TableMetadata now) {
        return now.refs().containsKey("side") && random.nextInt(3) == 0 ? "side" : SnapshotRef.MAIN;
    }

    private String eitherBranch(TableMetadata now) {
        return now.refs().containsKey("side") && random.nextBoolean() ? "side" : SnapshotRef.MAIN;
    }

    private String on(String branch) {
        return branch.equals(SnapshotRef.MAIN) ? table : table + ".branch_" + branch;
    }

    private Map<Long, Long> newRows() {
        long first = nextKey;
        nextKey += 1 + random.nextInt(3);
        return valuesFor(LongStream.range(first, nextKey));
    }

    private Map<Long, Long> sharedRows() {
        return valuesFor(random.longs(3, 0, SHARED_KEYS));
    }

    private Map<Long, Long> valuesFor(LongStream keys) {
        Map<Long, Long> rows = new TreeMap<>();
        keys.forEach(key -> rows.put(key, nextValue++));
        return rows;
    }

    private static String values(Map<Long, Long> rows) {
        return rows.entrySet().stream()
                .map(row -> "(" + row.getKey() + ", " + partOf(row.getKey()) + ", " + row.getValue() + ")")
                .collect(joining(", ", "VALUES ", ""));
    }

    private static int partOf(long key) {
        return (int) (key % 2);
    }

    private <T> T pick(Collection<T> choices) {
        return List.copyOf(choices).get(random.nextInt(choices.size()));
    }
}
