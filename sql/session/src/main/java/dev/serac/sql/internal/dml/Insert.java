package dev.serac.sql.internal.dml;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.PartitionOverwrite;
import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.Scan;
import dev.serac.dialect.internal.analyse.Attribute;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.function.TableValues;
import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.write.TableWriter;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SessionSettings;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.query.Constants;
import dev.serac.sql.internal.query.Queries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** INSERT INTO and INSERT OVERWRITE. */
public final class Insert implements Statement {
    private final List<Token> commonTables;
    private final boolean overwrite;
    private final List<String> name;
    private final Map<String, Cursor> fixedPartitions = new LinkedHashMap<>();
    private final List<String> partitionColumns = new ArrayList<>();
    private final List<String> columns;
    private final boolean byName;
    private final Cursor source;

    private Insert(Cursor in) {
        commonTables = in.at("WITH") ? in.until("INSERT").remaining() : List.of();
        in.expect("INSERT");
        overwrite = in.accept("OVERWRITE");
        if (!overwrite) {
            in.expect("INTO");
        }
        in.accept("TABLE");
        name = in.dottedName();
        if (in.accept("PARTITION")) {
            partitionColumns.addAll(in.listInParentheses(this::partitionColumn));
        }
        columns = in.peek().isParentheses() && !QueryParser.startsQuery(in.peek())
                ? in.listInParentheses(Cursor::name)
                : List.of();
        byName = columns.isEmpty() && in.accept("BY", "NAME");
        if (!QueryParser.startsQuery(in.peek())) {
            throw in.expected("VALUES or a query");
        }
        source = in.until();
    }

    public static Statement parse(Cursor in) {
        return new Insert(in);
    }

    /** The rows of an INSERT INTO with VALUES that read no table, so that many such can be written as one. Otherwise none. */
    public static List<Token> listedRows(Cursor statement) {
        if (!statement.at("INSERT", "INTO")) {
            return List.of();
        }
        try {
            Insert insert = new Insert(statement.copy());
            List<Token> values = insert.source.remaining();
            boolean plain = insert.isPlainValues()
                    && !insert.byName
                    && insert.partitionColumns.isEmpty()
                    && Token.flatten(values)
                            .noneMatch(token -> token.is("SELECT") || token.is("FROM") || token.is("TABLE"));
            return plain ? insert.valueRows() : List.of();
        } catch (InvalidInputException shownWhenItRuns) {
            return List.of();
        }
    }

    /** One write of a statement's {@link #listedRows} for each set of parameters. */
    public static Statement forEach(Cursor statement, List<List<Parameter>> batch) {
        Insert insert = new Insert(statement.copy());
        return execution -> {
            WriteTarget target = WriteTarget.find(execution, insert.name);
            List<Field> given = insert.positional(target, Map.of());
            List<List<List<Token>>> cells =
                    insert.valueRows().stream().map(row -> cellsOf(row, given)).toList();
            return insert.write(
                    execution,
                    target,
                    Map.of(),
                    new ValuesBatch(insert.source, cells, given).select(execution, target, batch));
        };
    }

    private String partitionColumn(Cursor in) {
        String column = in.name();
        if (in.accept("=")) {
            fixedPartitions.put(column, in.until(","));
        }
        return column;
    }

    @Override
    public Outcome run(Execution execution) {
        WriteTarget target = WriteTarget.find(execution, name);
        Map<Field, @Nullable Object> fixed = fixedValues(execution, target);
        return write(execution, target, fixed, rows(execution, target, fixed));
    }

    private Outcome write(Execution execution, WriteTarget target, Map<Field, @Nullable Object> fixed, String rows) {
        boolean dynamic = execution
                .session()
                .settings()
                .get(SessionSettings.OVERWRITE_MODE)
                .equals("dynamic");
        Scan scope = target.scan()
                .where(Expr.and(fixed.entrySet().stream()
                        .map(entry -> entry.getValue() == null
                                ? Condition.of(entry.getKey(), Condition.Op.IS_NULL)
                                : Condition.of(entry.getKey(), Condition.Op.IN, entry.getValue()))
                        .toList()));
        List<ContentFile> replaced = overwrite && !dynamic
                ? PartitionOverwrite.filesWithin(execution.planner(target.place(), scope))
                : List.of();
        if (execution.isExplaining()) {
            return Outcome.done("");
        }
        List<ContentFile> added =
                new TableWriter(execution.workspace(target.place()), WriteSpec.forData(target.table())).write(rows);
        if (!overwrite) {
            execution.apply(target.place(), FileChange.append(target.destination(), added));
        } else if (!dynamic) {
            execution.apply(
                    target.place(),
                    FileChange.overwrite(
                            target.destination(),
                            Read.of(scope, Read.Isolation.SERIALIZABLE),
                            FileChange.Files.swapping(replaced, added)));
        } else if (!added.isEmpty()) {
            execution.apply(
                    target.place(),
                    PartitionOverwrite.plan(
                            target.scan(),
                            target.destination(),
                            added,
                            target.place().storage(),
                            execution.environment()));
        }
        return Outcome.changed(
                rowsIn(added),
                (overwrite ? "Overwrote " + target.place() + " with " + written(added) : "Inserted " + written(added))
                        + ".");
    }

    public static long rowsIn(List<ContentFile> files) {
        return files.stream().mapToLong(ContentFile::recordCount).sum();
    }

    public static String written(List<ContentFile> files) {
        return Outcome.count(rowsIn(files), "row") + " in " + Outcome.count(files.size(), "file");
    }

    private Map<Field, @Nullable Object> fixedValues(Execution execution, WriteTarget target) {
        for (Field column : NewRows.named(target.columns(), partitionColumns)) {
            if (target.table().spec().fields().stream()
                    .noneMatch(field ->
                            field.sourceId() == column.id() && field.transform().equals(Transform.IDENTITY))) {
                throw new InvalidInputException(
                        ErrorCode.NON_PARTITION_COLUMN,
                        "PARTITION names only columns that the table is partitioned by as they are, and '"
                                + column.name() + "' is not one.");
            }
        }
        Map<Field, @Nullable Object> values = new LinkedHashMap<>();
        fixedPartitions.forEach((column, expression) -> {
            Field field = NewRows.named(target.columns(), List.of(column)).get(0);
            values.put(field, Constants.evaluate(execution, expression, field));
        });
        return values;
    }

    private List<Field> positional(WriteTarget target, Map<Field, @Nullable Object> fixed) {
        return columns.isEmpty()
                ? target.columns().stream()
                        .filter(column -> !fixed.containsKey(column))
                        .toList()
                : NewRows.named(target.columns(), columns);
    }

    private String rows(Execution execution, WriteTarget target, Map<Field, @Nullable Object> fixed) {
        Query query = Queries.parse(source.over(Stream.concat(commonTables.stream(), source.remaining().stream())
                .toList()));
        List<Field> positional = positional(target, fixed);
        Relation rows = !byName && query instanceof Query.InlineTable listed
                ? NewRows.listed(execution, listed.rows(), positional)
                : execution.queries().analyser().query(query);
        List<Typed> values =
                new ArrayList<>(rows.shown().stream().map(Attribute::value).toList());
        if (!byName) {
            NewRows.requireCount(values.size(), positional);
        }
        fixed.forEach((column, value) -> values.add(TableValues.literal(column.type(), value)));
        List<String> given = Stream.concat(
                        byName
                                ? rows.shown().stream().map(Attribute::name)
                                : positional.stream().map(Field::name),
                        fixed.keySet().stream().map(Field::name))
                .toList();
        return NewRows.select(
                execution, rows.plan(), values, NewRows.named(target.columns(), given), target.columns(), !byName);
    }

    private boolean isPlainValues() {
        List<Token> tokens = source.remaining();
        return source.at("VALUES")
                && tokens.size() > 1
                && Token.split(tokens.subList(1, tokens.size()), ",").stream().allMatch(row -> row.size() == 1);
    }

    private List<Token> valueRows() {
        return source.remaining().stream()
                .skip(1)
                .filter(token -> !token.is(","))
                .toList();
    }

    private static List<List<Token>> cellsOf(Token row, List<Field> given) {
        List<List<Token>> cells = row.isParentheses() ? Token.split(row.children(), ",") : List.of(List.of(row));
        NewRows.requireCount(cells.size(), given);
        return cells;
    }
}
