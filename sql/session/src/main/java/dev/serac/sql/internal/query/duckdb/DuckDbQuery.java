package dev.serac.sql.internal.query.duckdb;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.engine.internal.EngineFailure;
import dev.serac.engine.internal.restricted.QueryValidator;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.engine.internal.sql.VariantNulls;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.query.QuerySource;
import dev.serac.sql.internal.query.QueryText;
import dev.serac.sql.internal.query.TablePlanner;
import dev.serac.sql.internal.query.TextSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts one query in DuckDB's own SQL together from its tokens and Serac's tables. */
public final class DuckDbQuery {
    /** Functions that could fold to other values when the query is planned than when it runs. */
    private static final Set<String> UNSTABLE_CALLS = Set.of(
            "AGE", "AGO", "CURRENT_LOCALTIME", "GET_CURRENT_TIME", "GETVARIABLE", "CURRENT_SETTING", "TXID_CURRENT");
    /** Those that need no parentheses. */
    private static final Set<String> UNSTABLE_WORDS = Set.of("CURRENT_TIME", "LOCALTIME");

    /** The type of the one column that DuckDB describes when it cannot tell a query's columns. */
    private static final String NOT_KNOWN = "UNKNOWN";

    private static final String MARK = "/*serac:token:";

    /** A relation in a FROM clause. */
    record Table(QuerySource.Relation relation, List<String> name, String alias) {}

    private final Execution execution;
    private final NameScope names;
    private final boolean stored;
    private final List<QueryText> pieces = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private final IdentityHashMap<Table, QueryText.Use> uses = new IdentityHashMap<>();
    private final Set<String> words = new HashSet<>();
    private final SelectScope scope = new SelectScope(null);
    private final List<Position> marks = new ArrayList<>();
    private boolean showsMarks;

    /** @param stored whether it stands in a stored view, which cannot see the session's temporary ones */
    public DuckDbQuery(Execution execution, NameScope names, boolean stored) {
        this.execution = execution;
        this.names = names;
        this.stored = stored;
    }

    /** Its columns take the nearest types of Iceberg. */
    public TextSource query(Cursor tokens) {
        if (!QueryRewriter.startsQuery(tokens.peek())) {
            throw tokens.expected("a query");
        }
        new QueryRewriter(this, execution, new SelectScope(scope), names).query(tokens.copy());
        return checked();
    }

    /** One row with the value of an expression, as a timestamp. */
    TextSource instant(Cursor expression) {
        text("SELECT CAST(");
        new QueryRewriter(this, execution, new SelectScope(scope), names).expression(expression.copy());
        text(" AS TIMESTAMPTZ)");
        return checked();
    }

    /** All rows of a view. */
    public TextSource view(QuerySource.View view) {
        text("FROM ");
        new QueryRewriter(this, execution, scope, names).view(view);
        return new TextSource(checked().text(), view.types());
    }

    boolean isStored() {
        return stored;
    }

    void text(String sql) {
        pieces.add(gaps -> sql);
    }

    /** Notes that the text which follows comes from the next token. */
    void mark(Cursor in) {
        int number = marks.size();
        marks.add(Position.of(in));
        pieces.add(gaps -> showsMarks ? " " + MARK + number + "*/" : "");
    }

    /** Text that depends on what comes later in the query. */
    void later(Supplier<String> sql) {
        pieces.add(gaps -> sql.get());
    }

    void subquery(QueryText query) {
        pieces.add(gaps -> "(" + query.write(gaps) + ")");
    }

    void use(Table table) {
        tables.add(table);
        subquery(gaps -> {
            QueryText.Use use =
                    uses.computeIfAbsent(table, unused -> new QueryText.Use(table.relation, columnsOf(table)));
            String rows = gaps.rows(use);
            // A remote table's files may be opened only as the query runs.
            boolean standIns = table.relation.isRemote()
                    || execution.workspace().fallbacks().hasEscapedText();
            return gaps.runs() && standIns ? VariantNulls.asSqlNulls(rows, use.columns()) : rows;
        });
    }

    void mention(Token name) {
        words.add(name.upper());
        if (UNSTABLE_WORDS.contains(name.upper())) {
            execution.markUnstable();
        }
    }

    void call(Token function) {
        if (UNSTABLE_CALLS.contains(function.upper())) {
            execution.markUnstable();
        }
    }

    /** Writes a query or subquery that may be one of {@link Totals}. */
    void possibleTotals(Runnable writer) {
        int from = pieces.size();
        writer.run();
        QueryText alone = joined(List.copyOf(pieces.subList(from, pieces.size())));
        pieces.subList(from, pieces.size()).clear();
        QueryText.PossibleTotals part = new QueryText.PossibleTotals(
                alone,
                () -> describe(alone).stream()
                        .map(column -> Sql.name(column.name()))
                        .toList());
        // With twins, the query around it would lose the suffixes of its columns' names.
        pieces.add(gaps -> scope.queryHasTwins() ? alone.write(gaps) : gaps.totals(part, () -> alone.write(gaps)));
    }

    /** The hidden columns that the query names. */
    List<Field> shownHidden(Table use) {
        if (words.stream().noneMatch(word -> word.startsWith("_"))) {
            return List.of();
        }
        List<Field> shown = use.relation.hiddenColumns().stream()
                .filter(column -> words.contains(column.name().toUpperCase(Locale.ROOT)))
                .toList();
        if (!shown.isEmpty() && words.contains("NATURAL")) {
            throw new UnsupportedFeatureException(
                    "A NATURAL JOIN would join on " + shown.get(0).name() + " too. Use JOIN ... USING.");
        }
        return shown;
    }

    /** How many leading parts of a column's name only say where its table is. */
    int qualifierLength(List<Token> parts) {
        for (Table use : tables) {
            for (int length = Math.min(use.name.size(), parts.size() - 1); length >= 2; length--) {
                List<String> tail = use.name.subList(use.name.size() - length, use.name.size());
                if (IntStream.range(0, length)
                        .allMatch(i -> tail.get(i).equalsIgnoreCase(parts.get(i).text()))) {
                    return length - 1;
                }
            }
        }
        return 0;
    }

    private List<Field> columnsOf(Table use) {
        return CaseCollisions.apart(Stream.concat(use.relation.columns().stream(), shownHidden(use).stream())
                .toList());
    }

    /** A restricted engine runs the SQL of people who may not use the machine. Even planning it could open a file. */
    private QueryText screened() {
        QueryText text = joined(pieces);
        if (execution.engine().isRestricted()) {
            QueryValidator.check(execution.workspace(), new TablePlanner(execution, text).withStubs());
        }
        return text;
    }

    private TextSource checked() {
        QueryText text = screened();
        try {
            List<EngineType.Member> columns = describe(text);
            return columns.size() == 1 && columns.get(0).type().is(NOT_KNOWN)
                    ? materialised(text)
                    : TextSource.of(text, columns);
        } catch (InvalidInputException failure) {
            throw failure.getCause() instanceof EngineFailure ? located(text, failure) : failure;
        }
    }

    /** Only its rows show the columns of a PIVOT that does not list its values. */
    private TextSource materialised(QueryText text) {
        String rows = "FROM " + execution.workspace().materialise(new TablePlanner(execution, text).withRows());
        return TextSource.of(gaps -> rows, execution.workspace().describe(rows));
    }

    /** DuckDB tells a place in the text that it got. So it gets the text again, with a comment before each of the user's tokens. */
    private RuntimeException located(QueryText text, InvalidInputException failure) {
        showsMarks = true;
        try {
            describe(text);
        } catch (InvalidInputException again) {
            if (again.getCause() instanceof EngineFailure cause && again.code() == failure.code()) {
                String before = cause.sql().substring(0, Math.max(0, cause.offset()));
                Matcher last = Pattern.compile("(?s).*" + Pattern.quote(MARK) + "(\\d{1,9})\\*/")
                        .matcher(before);
                if (last.lookingAt() && Integer.parseInt(last.group(1)) < marks.size()) {
                    return marks.get(Integer.parseInt(last.group(1)))
                            .error(
                                    failure.code(),
                                    String.valueOf(execution.reworded(failure).getMessage()));
                }
            }
        }
        return failure;
    }

    private List<EngineType.Member> describe(QueryText text) {
        return execution.workspace().describe(new TablePlanner(execution, text).withStubs());
    }

    private static QueryText joined(List<QueryText> pieces) {
        return gaps -> pieces.stream().map(piece -> piece.write(gaps)).collect(joining());
    }
}
