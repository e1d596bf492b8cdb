package dev.serac.interop.engines;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Makes up a table and statements on it, in SQL that means the same to Serac and to Spark. {@code $t} stands for its name. */
final class RandomTable {
    private static final int IDS = 30;

    /**
     * @param values literals, at the edges of the type
     * @param transforms with {@code %s} for the column; none for a type that cannot be compared
     */
    private record Kind(String type, List<String> values, List<String> transforms, String widerType) {}

    private static final List<String> NUMBER = List.of("%s", "bucket(3, %s)", "truncate(10, %s)");
    private static final List<String> MOMENT =
            List.of("years(%s)", "months(%s)", "days(%s)", "hours(%s)", "bucket(3, %s)");
    private static final List<String> MOMENTS = List.of(
            "'1969-12-31 23:59:59.999999'",
            "'1970-01-01 00:00:00'",
            "'2024-02-29 12:30:00.5'",
            "'1900-01-01 01:00:00'");
    private static final List<Kind> KINDS = List.of(
            new Kind("BOOLEAN", List.of("'true'", "'false'"), List.of("%s"), null),
            new Kind("INT", List.of("-2147483000", "-11", "-1", "0", "9", "10", "2147483647"), NUMBER, "BIGINT"),
            new Kind("BIGINT", List.of("-4294967296", "-1", "0", "19", "9223372036854775807"), NUMBER, null),
            new Kind("FLOAT", List.of("'NaN'", "'-Infinity'", "'-1.5'", "'0'", "'0.25'"), List.of("%s"), "DOUBLE"),
            new Kind("DOUBLE", List.of("'NaN'", "'Infinity'", "'-1e300'", "'0'", "'0.1'"), List.of("%s"), null),
            new Kind(
                    "DECIMAL(9,2)",
                    List.of("'-1.28'", "'-0.01'", "'0'", "'1.28'", "'9999999.99'"),
                    NUMBER,
                    "DECIMAL(20,2)"),
            new Kind(
                    "DECIMAL(38,10)",
                    List.of("'-0.0000000001'", "'2.56'", "'1234567890123456789012345678.0123456789'"),
                    NUMBER,
                    null),
            new Kind(
                    "DATE",
                    List.of("'1969-12-31'", "'1970-01-01'", "'2024-02-29'", "'9999-12-31'"),
                    List.of("%s", "years(%s)", "months(%s)", "bucket(3, %s)"),
                    null),
            new Kind("TIMESTAMP", MOMENTS, MOMENT, null),
            new Kind("TIMESTAMP_NTZ", MOMENTS, MOMENT, null),
            new Kind(
                    "STRING",
                    List.of(
                            "''",
                            "'a'",
                            "'a/b=c d%'",
                            "'null'",
                            "'😀😀'",
                            "'abcdefghijklmnop😀q'",
                            "'abcdefghijklmnopz'",
                            "'￮'"),
                    List.of("%s", "bucket(3, %s)", "truncate(1, %s)"),
                    null),
            new Kind(
                    "BINARY",
                    List.of("X'00'", "X'7F80'", "X'FF'", "X'FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF'"),
                    List.of("bucket(3, %s)"),
                    null),
            new Kind("ARRAY<INT>", List.of("array(1, NULL)", "array(2)"), List.of(), null),
            new Kind("MAP<STRING, BIGINT>", List.of("map('a', 1, 'b', NULL)", "map('', 2)"), List.of(), null),
            new Kind(
                    "STRUCT<a: INT, b: ARRAY<STRING>>",
                    List.of("named_struct('a', 1, 'b', array('x'))", "named_struct('a', NULL, 'b', NULL)"),
                    List.of(),
                    null));

    private static final class Column {
        String name;
        Kind kind;
        String partitionField;
        /** Other engines lose track of a column that an old spec names. */
        boolean wasPartitioned;
    }

    private record Comparison(String column, String operator, String operand, boolean negated) {
        Comparison(String column, String operator, String operand) {
            this(column, operator, operand, false);
        }

        Comparison negation() {
            return new Comparison(column, operator, operand, !negated);
        }

        boolean isInequality() {
            return !negated && operator.equals("<>");
        }

        String sql() {
            String plain = column + " " + operator + " " + operand;
            return negated ? "NOT (" + plain + ")" : plain;
        }

        /**
         * The same in SQL. But where Apache Iceberg judges whole files, as a DELETE that drops them does, it takes NULL to be less
         * than any value and unequal to it, and so selects rows that the condition does not.
         */
        String sparingNulls() {
            boolean catchesNulls = (negated ? List.of(">=", ">", "=") : List.of("<", "<=", "<>")).contains(operator);
            return catchesNulls && !column.equals("id") ? "(" + sql() + " AND " + column + " IS NOT NULL)" : sql();
        }
    }

    private final Random random;
    private final List<Column> columns = new ArrayList<>();
    private final String format;
    private int version;
    private int names;

    RandomTable(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        version = pick(List.of(1, 2, 2, 3, 3));
        format = pick(List.of("parquet", "parquet", "parquet", "avro", "orc"));
        IntStream.range(0, 2 + random.nextInt(4)).forEach(i -> newColumn());
    }

    String creation() {
        List<String> fields = columns.stream()
                .filter(column -> isPlain(column) && random.nextInt(3) == 0)
                .limit(2)
                .map(this::partitionBy)
                .toList();
        return "CREATE TABLE $t (id BIGINT, "
                + columns.stream()
                        .map(column -> column.name + " " + column.kind.type)
                        .collect(joining(", "))
                + ") USING iceberg" + (fields.isEmpty() ? "" : " PARTITIONED BY (" + String.join(", ", fields) + ")")
                + " TBLPROPERTIES ('format-version' = '" + version + "', 'write.format.default' = '"
                + format
                + "', " + modes() + ")";
    }

    String insert() {
        return "INSERT INTO $t " + rows(random.longs(8, 0, IDS));
    }

    String next() {
        Column column = pick(columns);
        return switch (random.nextInt(16)) {
            case 0, 1 -> insert();
            case 2, 3, 4 -> "DELETE FROM $t WHERE " + condition("") + " AND id % 2 = " + random.nextInt(2);
            case 5 -> "DELETE FROM $t WHERE " + condition("", Comparison::sparingNulls);
            case 6, 7 -> "UPDATE $t SET " + column.name + " = " + value(column) + " WHERE " + condition("");
            case 8, 9 ->
                "MERGE INTO $t t USING (" + rows(random.longs(0, IDS).distinct().limit(6))
                        + ") s ON t.id = s.id WHEN MATCHED AND "
                        + condition("t.") + " THEN DELETE WHEN MATCHED THEN UPDATE SET " + column.name + " = s."
                        + column.name + " WHEN NOT MATCHED THEN INSERT *"
                        + (random.nextInt(4) == 0 ? " WHEN NOT MATCHED BY SOURCE AND t.id < 5 THEN DELETE" : "");
            case 10, 11, 12 -> "ALTER TABLE $t " + alteration(column);
            case 13 ->
                random.nextBoolean()
                        ? "INSERT OVERWRITE $t " + rows(random.longs(8, 0, IDS))
                        : call("rewrite_manifests", "");
            case 14 ->
                call(
                        "rewrite_data_files",
                        ", options => map('rewrite-all', 'true')"
                                + (random.nextBoolean() ? ", strategy => 'sort', sort_order => 'id DESC'" : ""));
            default -> call("expire_snapshots", ", older_than => TIMESTAMP '2100-01-01 00:00:00'");
        };
    }

    String condition(String qualifier) {
        return condition(qualifier, Comparison::sql);
    }

    private String condition(String qualifier, Function<Comparison, String> spelling) {
        Comparison first = comparison(qualifier);
        return switch (random.nextInt(6)) {
            case 0 -> {
                List<Comparison> sides = List.of(first, comparison(qualifier));
                // Spark leaves a filter on partition values to Apache Iceberg, and adds no test for NULL to an OR.
                boolean byPartition = sides.stream().allMatch(side -> isPartitionValue(qualifier, side.column));
                yield sides.stream()
                        .map(side -> byPartition && side.isInequality() ? side.sparingNulls() : spelling.apply(side))
                        .collect(joining(" OR ", "(", ")"));
            }
            case 1 -> spelling.apply(first.negation());
            default -> spelling.apply(first);
        };
    }

    private boolean isPartitionValue(String qualifier, String name) {
        return columns.stream().anyMatch(column -> name.equals(qualifier + column.partitionField));
    }

    private Comparison comparison(String qualifier) {
        Column column = pick(columns);
        if (!isPlain(column) || random.nextInt(5) == 0) {
            return new Comparison(qualifier + "id", pick(List.of("<", ">", "=")), "" + random.nextInt(IDS));
        }
        String name = qualifier + column.name;
        // Apache Iceberg refuses to filter by NaN, and orders it otherwise than Spark when it prunes.
        if (column.kind.values.contains("'NaN'") || random.nextInt(5) == 0) {
            return new Comparison(name, "IS", pick(List.of("NULL", "NOT NULL")));
        }
        return random.nextInt(4) == 0
                ? new Comparison(name, "IN", "(" + literal(column) + ", " + literal(column) + ")")
                : new Comparison(name, pick(List.of("=", "<>", "<", "<=", ">", ">=")), literal(column));
    }

    private String alteration(Column column) {
        int choice = random.nextInt(7);
        if (choice == 0 && !column.wasPartitioned) {
            return "RENAME COLUMN " + column.name + " TO " + (column.name = "c" + names++);
        }
        if (choice == 1 && !column.wasPartitioned && columns.size() > 1) {
            columns.remove(column);
            return "DROP COLUMN " + column.name;
        }
        if (choice == 2 && column.kind.widerType != null) {
            column.kind = new Kind(column.kind.widerType, column.kind.values, column.kind.transforms, null);
            return "ALTER COLUMN " + column.name + " TYPE " + column.kind.type;
        }
        if (choice <= 4 && column.partitionField != null) {
            String field = column.partitionField;
            column.partitionField = null;
            return "DROP PARTITION FIELD " + field;
        }
        if (choice <= 4 && isPlain(column) && !column.wasPartitioned) {
            return "ADD PARTITION FIELD " + partitionBy(column);
        }
        if (choice == 5) {
            version = Math.min(3, version + 1);
            return "SET TBLPROPERTIES ('format-version' = '" + version + "', " + modes() + ")";
        }
        Column added = newColumn();
        return "ADD COLUMN " + added.name + " " + added.kind.type;
    }

    private String modes() {
        return Stream.of("delete", "update", "merge")
                .map(command -> "'write." + command + ".mode' = '"
                        + (version > 1 && random.nextInt(3) > 0 ? "merge-on-read" : "copy-on-write") + "'")
                .collect(joining(", "));
    }

    private String partitionBy(Column column) {
        column.wasPartitioned = true;
        column.partitionField = pick(column.kind.transforms).replace("%s", column.name);
        return column.partitionField;
    }

    private Column newColumn() {
        Column column = new Column();
        column.name = "c" + names++;
        column.kind = pick(KINDS);
        columns.add(column);
        return column;
    }

    private String rows(LongStream ids) {
        return ids.mapToObj(id -> "(CAST(" + id + " AS BIGINT), "
                                + columns.stream().map(this::value).collect(joining(", ")) + ")")
                        .collect(joining(", ", "SELECT * FROM (VALUES ", ") AS v(id, "))
                + columns.stream().map(column -> column.name).collect(joining(", ", "", ")"));
    }

    private String value(Column column) {
        return random.nextInt(5) == 0 ? "CAST(NULL AS " + column.kind.type + ")" : literal(column);
    }

    private String literal(Column column) {
        String value = pick(column.kind.values);
        // ORC cannot hold the last second of 1969, and Serac refuses it.
        return "CAST(" + (format.equals("orc") ? value.replace(":59.9", ":58.9") : value) + " AS " + column.kind.type
                + ")";
    }

    private static String call(String procedure, String arguments) {
        return "CALL local.system." + procedure + "(table => '$t'" + arguments + ")";
    }

    private static boolean isPlain(Column column) {
        return !column.kind.transforms.isEmpty();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
