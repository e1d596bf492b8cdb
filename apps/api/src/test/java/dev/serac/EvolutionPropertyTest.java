package dev.serac;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After random changes of schema and partitioning between writes, every snapshot reads back as a simple model says. */
class EvolutionPropertyTest extends TestWarehouse {
    private static final int ROUNDS = Integer.getInteger("serac.rounds", 1);
    /** Few, so that a dropped name soon comes back. */
    private static final List<String> NAMES = List.of("a", "b", "c", "s.a", "s.b", "s.c");

    /** What each live name stands for. A row keeps its values under these numbers. */
    private final Map<String, Integer> columns = new TreeMap<>();

    private final Map<Integer, String> partitioning = new TreeMap<>();
    private final List<Map<Integer, Integer>> model = new ArrayList<>();
    private final Map<String, List<String>> answers = new LinkedHashMap<>();

    @ParameterizedTest
    @CsvSource({"1, parquet", "2, orc", "3, avro"})
    void everySnapshotReadsAsItWas(long seed, String format) {
        Random random = new Random(seed);
        run("CREATE TABLE t (id INT, s STRUCT<k: INT>) USING " + format
                + " TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')");
        columns.put("id", 0);
        for (int step = 1; step <= 36 * ROUNDS; step++) {
            alter(random, step);
            if (step % 3 == 0) {
                write(random, step);
                String query = "SELECT " + String.join(", ", columns.keySet()) + " FROM t";
                assertThat(rows(query)).as("step %d", step).isEqualTo(expected(row -> true));
                String filtered = pick(random, List.copyOf(columns.keySet()));
                query += " VERSION AS OF "
                        + session.table("t").currentSnapshot().orElseThrow().id();
                answers.put(query, expected(row -> true));
                answers.put(
                        query + " WHERE " + filtered + " >= 2",
                        expected(row -> row.getOrDefault(columns.get(filtered), 0) >= 2));
            }
        }
        answers.forEach(
                (query, expected) -> assertThat(rows(query)).as("%s", query).isEqualTo(expected));
        reopen(folder, builder -> builder.nativeEngine(false));
        assertThat(lines(session.table("t").scan().rows())).isEqualTo(rows("FROM t"));
    }

    private List<String> expected(Predicate<Map<Integer, Integer>> filter) {
        return model.stream()
                .filter(filter)
                .map(row -> columns.values().stream()
                        .map(column -> Objects.toString(row.get(column), "NULL"))
                        .collect(joining(" | ")))
                .sorted()
                .toList();
    }

    private void alter(Random random, int step) {
        String name = pick(random, NAMES);
        Integer column = columns.get(name);
        String newName = name.substring(0, name.length() - 1) + pick(random, NAMES.subList(0, 3));
        int choice = random.nextInt(6);
        if (column == null) {
            run("ALTER TABLE t ADD COLUMN " + name + " INT" + (choice < 2 ? " DEFAULT 3" : ""));
            columns.put(name, step);
            model.forEach(row -> row.compute(step, (same, none) -> choice < 2 ? 3 : null));
        } else if (choice < 2 && !partitioning.containsKey(column)) {
            run("ALTER TABLE t ADD PARTITION FIELD "
                    + pick(random, List.of("%s", "bucket(2, %s)", "truncate(2, %s)"))
                            .formatted(name) + " AS p" + step);
            partitioning.put(column, "p" + step);
        } else if (choice < 3) {
            if (partitioning.containsKey(column)) {
                run("ALTER TABLE t DROP PARTITION FIELD " + partitioning.remove(column));
            }
            run("ALTER TABLE t DROP COLUMN " + name);
            columns.remove(name);
        } else if (choice < 5 && !columns.containsKey(newName)) {
            run("ALTER TABLE t RENAME COLUMN " + name + " TO " + newName.replace("s.", ""));
            columns.put(newName, columns.remove(name));
        } else {
            run("ALTER TABLE t ALTER COLUMN " + name + pick(random, List.of(" FIRST", " TYPE BIGINT")));
        }
    }

    private void write(Random random, int step) {
        int victim = 3 * random.nextInt(step);
        run("DELETE FROM t WHERE id = " + victim + "; UPDATE t SET id = -id WHERE id = " + (victim + 1));
        model.removeIf(row -> row.get(0) == victim);
        model.forEach(row -> row.compute(0, (same, id) -> id == victim + 1 ? -id : id));
        List<String> selects = new ArrayList<>();
        for (int id = step; id < step + 3; id++) {
            Map<Integer, Integer> row = new HashMap<>();
            columns.values().stream()
                    .filter(column -> random.nextInt(5) > 0)
                    .forEach(column -> row.put(column, random.nextInt(4)));
            row.put(0, id);
            model.add(row);
            Function<Boolean, String> values = nested -> columns.keySet().stream()
                    .filter(name -> name.startsWith("s.") == nested)
                    .map(name -> row.get(columns.get(name)) + " AS " + name.replace("s.", "") + ", ")
                    .collect(joining());
            selects.add("SELECT " + values.apply(false) + "struct(" + values.apply(true) + "0 AS k) AS s");
        }
        run("INSERT INTO t BY NAME " + String.join(" UNION ALL ", selects));
    }
}
