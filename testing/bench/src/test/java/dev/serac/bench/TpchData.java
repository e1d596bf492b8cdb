package dev.serac.bench;

import static java.util.stream.Collectors.joining;

import dev.serac.engine.internal.sql.Sql;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * TPC-H tables as Parquet files, which are generated once and then kept. {@code -Dtpch.folder=DIR} says where, and {@code -Dscale=N}
 * how large they are.
 */
public final class TpchData {
    public static final List<String> TABLES =
            TpchTable.getTables().stream().map(TpchTable::getTableName).toList();

    /** The generator divides each table but these into parts. */
    private static final List<String> FIXED_SIZE = List.of("nation", "region");

    private static final int FILES_PER_SCALE = 2;

    private final double scale;
    private final Path folder;

    public TpchData(double scale) {
        this.scale = scale;
        this.folder = Path.of(System.getProperty("tpch.folder", "target/tpch"))
                .toAbsolutePath()
                .resolve("scale-" + scale);
    }

    /** At the scale that the system property gives, or else 1. */
    public static TpchData ofChosenScale() {
        return new TpchData(Double.parseDouble(System.getProperty("scale", "1")));
    }

    public double scale() {
        return scale;
    }

    /** The column definitions of a table, as both Spark and DuckDB spell them. */
    public static String columns(String table) {
        return TpchTable.getTable(table).getColumns().stream()
                .map(column -> column.getColumnName() + " " + typeOf(column))
                .collect(joining(", "));
    }

    /** A folder that holds a table's Parquet files and nothing else. */
    public Path folderOf(String table) throws IOException, SQLException {
        Path files = folder.resolve(table);
        if (!Files.isDirectory(files)) {
            // It gets its name last, so that a run that was stopped leaves no half of a table.
            Path unfinished = Files.createTempDirectory(Files.createDirectories(folder), table + "-");
            int parts = FIXED_SIZE.contains(table) ? 1 : (int) Math.ceil(scale * FILES_PER_SCALE);
            for (int part = 1; part <= parts; part++) {
                generate(table, part, parts, unfinished);
            }
            Files.move(unfinished, files, StandardCopyOption.ATOMIC_MOVE);
        }
        return files;
    }

    /** What reads a table's files in a FROM clause. */
    public String source(String table) throws IOException, SQLException {
        return "read_parquet(" + Sql.string(folderOf(table) + "/*.parquet") + ")";
    }

    private void generate(String table, int part, int parts, Path into) throws IOException, SQLException {
        Path text = into.resolve("rows.tbl");
        try (Writer out = Files.newBufferedWriter(text)) {
            for (TpchEntity row : TpchTable.getTable(table).createGenerator(scale, part, parts)) {
                String line = row.toLine();
                // Each line ends in a separator.
                out.append(line, 0, line.length() - 1).append('\n');
            }
        }
        try (Connection connection = BareDuckDb.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (FROM read_csv(" + Sql.string(text.toString())
                    + ", delim = '|', header = false, quote = '', auto_detect = false, columns = "
                    + TpchTable.getTable(table).getColumns().stream()
                            .map(column -> column.getColumnName() + ": " + Sql.string(typeOf(column)))
                            .collect(joining(", ", "{", "}"))
                    + ")) TO "
                    + Sql.string(into.resolve("part-" + part + ".parquet").toString()));
        }
        Files.delete(text);
    }

    private static String typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15,2)";
            case VARCHAR -> "STRING";
        };
    }
}
