package dev.serac.engine.internal.read;

import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Pairs the visible rows of some files with the same rows in the files that they were rewritten to, whatever order and partitions
 * those have. Rows are numbered through each list of files, laid end to end.
 *
 * <p>Both sides hold the same rows. So a hash that only one row has identifies it, however weak the hash. Rows that share a hash are
 * told apart by their whole content, and rows that are wholly alike may stand for each other.
 */
public final class RowMatcher {
    /** Takes the pairs, in the order of the old rows. */
    public interface Pairs {
        void add(long oldRow, long newRow);
    }

    private final Workspace workspace;
    private final TableMetadata table;
    private final List<Field> columns;

    public RowMatcher(Workspace workspace, TableMetadata table) {
        this.workspace = workspace;
        this.table = table;
        this.columns = WriteSpec.forRewrite(table).columns();
    }

    /** The number of each file's first row, and last the number of all rows. */
    public static long[] startsOf(List<ContentFile> files) {
        long[] starts = new long[files.size() + 1];
        for (int i = 0; i < files.size(); i++) {
            starts[i + 1] = starts[i] + files.get(i).recordCount();
        }
        return starts;
    }

    /**
     * Finds every pair.
     *
     * @throws CommitConflictException when the two sides turn out to differ; the pairs are then of no use
     */
    public void match(List<ScanTask> inputs, List<ContentFile> outputs, Pairs pairs) {
        String before = numbered(inputs);
        String after = numbered(outputs.stream()
                .map(output -> new ScanTask(output, 0, List.of()))
                .toList());
        String oldRows = workspace.materialiseInAnyOrder("SELECT number, hash FROM (" + before + ")");
        String newRows = workspace.materialiseInAnyOrder("SELECT number, hash FROM (" + after + ")");
        String shared = workspace.materialise("SELECT hash FROM " + newRows + " GROUP BY hash HAVING count(*) > 1");
        String query = "SELECT a.number AS origin, b.number AS place FROM " + oldRows + " AS a JOIN (FROM " + newRows
                + " ANTI JOIN " + shared + " USING (hash)) AS b USING (hash)";
        if (count(shared) > 0) {
            query += " UNION ALL SELECT a.number, b.number FROM (" + byContent(before, shared) + ") AS a JOIN ("
                    + byContent(after, shared) + ") AS b USING (digest, twin)";
        }
        long[] matched = {0};
        workspace.forEachRow("FROM (" + query + ") ORDER BY origin", row -> {
            pairs.add(row.getLong(1), row.getLong(2));
            matched[0]++;
        });
        if (matched[0] != count(oldRows) || matched[0] != count(newRows)) {
            throw new CommitConflictException(
                    "Another writer deleted rows while they were being rewritten, and not every row of "
                            + inputs.get(0).file().path()
                            + " and its group could be found in the new files. Nothing was changed; run it again.");
        }
    }

    /** Each use reads only the columns that it needs. */
    private String numbered(List<ScanTask> tasks) {
        List<String> names = Sql.numbered("c", columns.size());
        boolean hasRowIds = table.formatVersion() >= 3;
        StringJoiner hashed = new StringJoiner(", ", "hash(0, ", ")").setEmptyValue("hash(0)");
        StringJoiner content = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            Type type = columns.get(i).type();
            boolean plain = !type.isNested()
                    && !Values.isShape(type)
                    && type.kind() != Type.Kind.VARIANT
                    && type.kind() != Type.Kind.UNKNOWN;
            if (hasRowIds ? columns.get(i).id() == ReservedFields.ROW_ID.id() : plain) {
                hashed.add(names.get(i));
            }
            // As text, a variant's 1 and '1' look the same.
            content.add(
                    Schemas.hasVariant(List.of(columns.get(i)))
                            ? "to_json(" + names.get(i) + "), " + names.get(i)
                            : names.get(i));
        }
        List<Long> starts = Arrays.stream(
                        startsOf(tasks.stream().map(ScanTask::file).toList()))
                .boxed()
                .toList();
        String rows = new TableRelation(workspace, table)
                .select(
                        tasks,
                        Stream.concat(Stream.of(TableRelation.TASK, TableRelation.POSITION), columns.stream())
                                .toList());
        return "SELECT " + Sql.pick(Types.LONG, starts, "task") + " + pos AS number, " + hashed + " AS hash, row("
                + content + ") AS content FROM "
                + Sql.renamed(
                        rows,
                        Stream.concat(Stream.of("task", "pos"), names.stream()).toList());
    }

    private static String byContent(String rows, String shared) {
        return "SELECT number, digest, row_number() OVER (PARTITION BY digest ORDER BY number) AS twin FROM (SELECT number, unhex(sha256(CAST(content AS VARCHAR))) AS digest FROM ("
                + rows + ") SEMI JOIN " + shared + " USING (hash))";
    }

    private long count(String rows) {
        return workspace.number("SELECT count(*) FROM " + rows);
    }
}
