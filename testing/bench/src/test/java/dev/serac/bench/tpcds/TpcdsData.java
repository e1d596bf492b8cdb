package dev.serac.bench.tpcds;

import static java.util.stream.Collectors.joining;

import dev.serac.Serac;
import dev.serac.engine.internal.sql.Sql;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A warehouse of the TPC-DS tables, which is generated once and then kept. */
record TpcdsData(double scale, Path folder) {
    static final String NAMESPACE = "tpcds";

    static TpcdsData chosen() {
        double scale = Double.parseDouble(System.getProperty("scale", "1"));
        return new TpcdsData(
                scale,
                Path.of(System.getProperty("tpcds.folder", "target/tpcds"))
                        .toAbsolutePath()
                        .resolve("scale-" + scale));
    }

    Path warehouse() {
        return folder.resolve("warehouse");
    }

    /** Each table is made in one commit, so a run that was stopped leaves no half of one. */
    void generateMissing() throws IOException {
        try (Serac serac = Serac.open(Files.createDirectories(warehouse()))) {
            serac.execute("CREATE NAMESPACE IF NOT EXISTS " + NAMESPACE);
            List<String> present = serac.sql("SHOW TABLES IN " + NAMESPACE).toList().stream()
                    .map(row -> row.get("tableName", String.class))
                    .toList();
            for (Table table : Table.getBaseTables()) {
                // The returns are generated with their sales.
                List<Table> together = table.hasChild() ? List.of(table, table.getChild()) : List.of(table);
                List<Table> missing = together.stream()
                        .filter(each -> !present.contains(each.getName()))
                        .toList();
                if (table.isChild() || table == Table.DBGEN_VERSION || missing.isEmpty()) {
                    continue;
                }
                writeText(table);
                for (Table each : missing) {
                    serac.execute("CREATE TABLE " + NAMESPACE + "." + each.getName() + " AS SELECT * FROM duckdb(r\""
                            + read(each) + "\")");
                }
                for (Table each : together) {
                    Files.delete(text(each));
                }
            }
        }
    }

    private void writeText(Table table) throws IOException {
        try (Writer parent = Files.newBufferedWriter(text(table));
                Writer child =
                        table.hasChild() ? Files.newBufferedWriter(text(table.getChild())) : Writer.nullWriter()) {
            for (List<List<String>> rows :
                    Results.constructResults(table, Session.getDefaultSession().withScale(scale))) {
                for (int i = 0; i < rows.size(); i++) {
                    (i == 0 ? parent : child)
                            .write(rows.get(i).stream()
                                    .map(cell -> cell == null ? "" : cell)
                                    .collect(joining("|", "", "\n")));
                }
            }
        }
    }

    private Path text(Table table) {
        return folder.resolve(table.getName() + ".dat");
    }

    private String read(Table table) {
        return "SELECT * FROM read_csv(" + Sql.string(text(table).toString())
                + ", delim = '|', header = false, quote = '', auto_detect = false, columns = "
                + Stream.of(table.getColumns())
                        .map(column -> nameOf(column) + ": " + Sql.string(typeOf(column.getType())))
                        .collect(joining(", ", "{", "})"));
    }

    /** Spark's query 30 has the name from an earlier version of TPC-DS. */
    private static String nameOf(Column column) {
        return column.getName().equals("c_last_review_date_sk") ? "c_last_review_date" : column.getName();
    }

    private static String typeOf(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE -> "DATE";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ","
                        + type.getScale().orElseThrow() + ")";
            case VARCHAR, CHAR, TIME -> "VARCHAR";
        };
    }
}
