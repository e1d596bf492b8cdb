package dev.serac.sql.internal.query;

import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.learn.ColumnLearner;
import dev.serac.engine.internal.learn.FilterLearner;
import dev.serac.engine.internal.learn.RowLimit;
import dev.serac.engine.internal.learn.StubPlan;
import dev.serac.engine.internal.learn.Totals;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.engine.internal.restricted.QueryValidator;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts one query together from generated text, users' tokens and relations. Tables are planned when it is built, with the filters that reach them. */
public final class QueryBuilder {
    /** The words of the clauses that can spare files. */
    private static final Set<String> NARROWING =
            Set.of("WHERE", "ON", "HAVING", "QUALIFY", "USING", "JOIN", "LIMIT", "FETCH");
    /** Functions that could fold to other values when the query is planned than when it runs. */
    private static final Set<String> UNSTABLE_CALLS = Set.of(
            "AGE", "AGO", "CURRENT_LOCALTIME", "GET_CURRENT_TIME", "GETVARIABLE", "CURRENT_SETTING", "TXID_CURRENT");
    /** Those that need no parentheses. */
    private static final Set<String> UNSTABLE_WORDS = Set.of("CURRENT_TIME", "LOCALTIME");

    /** A relation in a FROM clause. */
    record Use(QuerySource.Relation relation, List<String> name, String alias) {}

    /** @param origin its place in the user's script, or -1 */
    private record Piece(Function<Function<Use, String>, String> text, int origin) {}

    /** A query or subquery of one table, whose answer manifests may hold. It lies between two empty pieces. */
    private record Block(int from, int to, int use, ScanRelation table) {}

    /** A run of pieces. */
    private record Span(int from, int to) {}

    private final Execution execution;
    private final List<Span> parts = new ArrayList<>();
    private final List<Piece> pieces = new ArrayList<>();
    private final List<Use> uses = new ArrayList<>();
    private final Set<String> words = new HashSet<>();
    private final List<Block> blocks = new ArrayList<>();
    private final SelectScope scope = new SelectScope(null);
    private boolean filtered;
    private boolean unstable;

    public QueryBuilder(Execution execution) {
        this.execution = execution;
    }

    public QueryBuilder text(String sql) {
        return text(sql, -1);
    }

    public QueryBuilder query(Cursor tokens) {
        new QueryRewriter(this, execution, new SelectScope(scope)).query(tokens.copy());
        return this;
    }

    public QueryBuilder expression(Cursor tokens) {
        SingleValue.require(tokens);
        filtered = true;
        new QueryRewriter(this, execution, scope).expression(tokens.copy());
        return this;
    }

    /** Tables and joins, as they stand after FROM. */
    public QueryBuilder from(Cursor tokens) {
        new QueryRewriter(this, execution, scope).from(tokens.copy());
        return this;
    }

    /** @param name by which columns may be qualified, beside the alias */
    public QueryBuilder relation(QuerySource.Relation relation, List<String> name, String alias) {
        scope.addTable(alias, relation.columns());
        use(new Use(relation, name, alias), -1);
        return text(" AS " + Sql.name(alias));
    }

    /** All rows of a view. */
    public QueryBuilder storedView(QuerySource.View view) {
        text("FROM ");
        new QueryRewriter(this, execution, scope).view(view);
        return this;
    }

    /** Writes an expression that {@link #buildParts} gives on its own. */
    public QueryBuilder part(Consumer<QueryBuilder> expression) {
        int from = pieces.size();
        filtered = true;
        // An error finds its place by the text around it, so no two parts may read the same.
        expression.accept(text("(/*" + execution.workspace().newName("part") + "*/"));
        text(")");
        parts.add(new Span(from, pieces.size()));
        return this;
    }

    /** The parts in their order, with their tables planned as for the whole query. */
    public List<String> buildParts() {
        return build(parts);
    }

    public String build() {
        return build(List.of(new Span(0, pieces.size()))).get(0);
    }

    private List<String> build(List<Span> spans) {
        screen();
        List<RelationUsage> demands = learnColumns();
        IdentityHashMap<Use, String> selects = new IdentityHashMap<>();
        List<Piece> finished = new ArrayList<>(pieces);
        for (Block block : blocks) {
            Use use = uses.get(block.use);
            learnTotals(block).ifPresent(totals -> {
                ManifestTotals known = new ManifestTotals(execution, block.table, totals);
                RelationUsage demand = demands.get(block.use).where(totals.filter());
                selects.put(use, block.table.select(execution, known.toRead(), columnsOf(use), demand));
                if (known.sparesAny()) {
                    finished.set(block.from, fixed(known.opening(columnNames(block)), -1));
                    finished.set(block.to, fixed(known.closing(), -1));
                }
            });
        }
        StubPlan plan = selects.size() < uses.size() ? learn() : StubPlan.NONE;
        JoinKeys keys = new JoinKeys(execution, uses.stream().map(Use::relation).toList(), plan);
        for (int i = 0; i < uses.size(); i++) {
            if (!selects.containsKey(uses.get(i))) {
                selects.put(
                        uses.get(i), select(uses.get(i), demands.get(i).where(keys.filterOf(i)), RowLimit.on(plan, i)));
            }
        }
        return spans.stream()
                .map(span -> execution.remember(
                        render(finished.subList(span.from, span.to), use -> requireNonNull(selects.get(use)))))
                .toList();
    }

    /** The filter that reaches the first relation. Nothing is planned. */
    public Expr learnFirst() {
        screen();
        return learn().filterOf(0);
    }

    /** The columns of the query. Nothing is planned. */
    public List<EngineType.Member> describe() {
        screen();
        FilterLearner stubs = new FilterLearner(execution.workspace());
        return execution.workspace().describe(execution.remember(render(pieces, use -> stubs.stub(columnsOf(use)))));
    }

    QueryBuilder text(String sql, int origin) {
        pieces.add(fixed(sql, origin));
        return this;
    }

    /** Text that depends on what comes later in the query. */
    void later(Supplier<String> sql, int origin) {
        pieces.add(new Piece(relations -> sql.get(), origin));
    }

    void use(Use use, int origin) {
        uses.add(use);
        pieces.add(new Piece(relations -> "(" + relations.apply(use) + ")", origin));
    }

    void mention(Token name) {
        words.add(name.upper());
        unstable |= UNSTABLE_WORDS.contains(name.upper());
    }

    void call(Token function) {
        unstable |= UNSTABLE_CALLS.contains(function.upper());
    }

    /** Writes a query or subquery that may be one of {@link Totals}. */
    void possibleTotals(Runnable writer) {
        int from = pieces.size();
        int use = uses.size();
        text("");
        writer.run();
        text("");
        if (uses.size() == use + 1 && uses.get(use).relation instanceof ScanRelation table && table.prunes()) {
            blocks.add(new Block(from, pieces.size() - 1, use, table));
        }
    }

    /** The hidden columns that the query names. */
    List<Field> shownHidden(Use use) {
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
        for (Use use : uses) {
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

    private List<Field> columnsOf(Use use) {
        return CaseCollisions.apart(Stream.concat(use.relation.columns().stream(), shownHidden(use).stream())
                .toList());
    }

    /** A restricted engine runs the SQL of people who may not use the machine. Even planning it could open a file. */
    private void screen() {
        if (execution.engine().isRestricted()) {
            FilterLearner stubs = new FilterLearner(execution.workspace());
            QueryValidator.check(
                    execution.workspace(),
                    render(pieces, use -> stubs.stub(columnsOf(use))).sql());
        }
    }

    private String select(Use use, RelationUsage demand, Optional<RowLimit> limit) {
        return use.relation instanceof ScanRelation table && limit.isPresent() && !execution.isExplaining()
                ? table.select(execution, new FirstFiles(execution, table, limit.get()).plan(), columnsOf(use), demand)
                : use.relation.select(execution, columnsOf(use), demand);
    }

    private StubPlan learn() {
        return uses.stream().anyMatch(use -> use.relation.prunes())
                        && (filtered || !Collections.disjoint(words, NARROWING))
                ? plan(pieces)
                : StubPlan.NONE;
    }

    /** A subquery that depends on the query around it cannot be planned alone, and so gives none. */
    private Optional<Totals> learnTotals(Block block) {
        // The query around it would lose the suffixes of its columns' names.
        return execution.isExplaining() || scope.queryHasTwins()
                ? Optional.empty()
                : Totals.of(plan(pieces.subList(block.from, block.to)));
    }

    private StubPlan plan(List<Piece> query) {
        if (unstable || !uses.stream().allMatch(use -> use.relation.comparesPlainly())) {
            return StubPlan.NONE;
        }
        try (Workspace planner =
                execution.engine().planningWorkspace(execution.workspace().zone())) {
            FilterLearner learner = new FilterLearner(planner);
            return learner.learn(
                    render(query, use -> learner.stub(columnsOf(use))).sql());
        }
    }

    private List<String> columnNames(Block block) {
        FilterLearner stubs = new FilterLearner(execution.workspace());
        return execution
                .workspace()
                .describe(render(pieces.subList(block.from, block.to), use -> stubs.stub(columnsOf(use)))
                        .sql())
                .stream()
                .map(EngineType.Member::name)
                .toList();
    }

    private List<RelationUsage> learnColumns() {
        if (unstable || uses.stream().noneMatch(use -> use.relation.isRemote())) {
            return Collections.nCopies(uses.size(), RelationUsage.ALL);
        }
        ColumnLearner learner = new ColumnLearner(execution.workspace());
        return learner.learn(render(pieces, use -> learner.stub(columnsOf(use))).sql());
    }

    private static Piece fixed(String sql, int origin) {
        return new Piece(relations -> sql, origin);
    }

    private static SqlText render(List<Piece> pieces, Function<Use, String> relations) {
        StringBuilder sql = new StringBuilder();
        NavigableMap<Integer, Integer> origins = new TreeMap<>();
        for (Piece piece : pieces) {
            if (piece.origin >= 0) {
                origins.put(sql.length(), piece.origin);
            }
            sql.append(piece.text.apply(relations));
        }
        return new SqlText(sql.toString(), origins);
    }
}
