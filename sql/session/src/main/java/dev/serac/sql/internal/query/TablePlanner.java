package dev.serac.sql.internal.query;

import static java.util.Objects.requireNonNull;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.learn.ColumnLearner;
import dev.serac.engine.internal.learn.FilterLearner;
import dev.serac.engine.internal.learn.RowLimit;
import dev.serac.engine.internal.learn.StubPlan;
import dev.serac.engine.internal.learn.Totals;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.format.internal.expr.Expr;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.QueryText.Gaps;
import dev.serac.sql.internal.query.QueryText.PossibleTotals;
import dev.serac.sql.internal.query.QueryText.Use;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Plans the tables of one query, each with the filter that reaches it. */
public final class TablePlanner {
    /** The words of the clauses that can spare files. */
    private static final Pattern NARROWING =
            Pattern.compile("\\b(WHERE|ON|HAVING|QUALIFY|USING|JOIN|LIMIT|FETCH)\\b", Pattern.CASE_INSENSITIVE);

    /** Possible totals of just one table, whose use has this position. */
    private record Block(PossibleTotals part, int use, ScanRelation table) {}

    private final Execution execution;
    private final QueryText text;
    private final List<Use> uses = new ArrayList<>();
    private final List<Block> blocks = new ArrayList<>();
    private final @Nullable ScalarSubqueries scalars;
    private final String outline;
    private boolean hasScalars;

    public TablePlanner(Execution execution, QueryText text) {
        this(execution, text, null);
    }

    private TablePlanner(Execution execution, QueryText text, @Nullable ScalarSubqueries scalars) {
        this.execution = execution;
        this.text = text;
        this.scalars = scalars;
        this.outline = text.write(filled(new Finder()));
    }

    /** The query with stand-ins that have the columns of its tables. Nothing is planned. */
    public String withStubs() {
        return withStubs(text, new FilterLearner(execution.workspace())::stub);
    }

    /** The filter that reaches the first relation. Nothing is planned. */
    public Expr firstFilter() {
        return learn().filterOf(0);
    }

    /** The query with its tables' rows. */
    public String withRows() {
        return uses.isEmpty() ? outline : text.write(plan());
    }

    /** The rows of the tables, for the query or for parts of it. */
    public Gaps plan() {
        if (hasScalars
                && !execution.isExplaining()
                && uses.stream().anyMatch(use -> use.relation().gainsFromKeys())) {
            return new TablePlanner(execution, text, new ScalarSubqueries(execution)).plan();
        }
        List<RelationUsage> demands = learnColumns();
        IdentityHashMap<Use, String> selects = new IdentityHashMap<>();
        IdentityHashMap<PossibleTotals, ManifestTotals> answered = new IdentityHashMap<>();
        for (Block block : execution.isExplaining() ? List.<Block>of() : blocks) {
            // A subquery that depends on the query around it cannot be planned alone, and so has none.
            Totals.of(learn(block.part.alone())).ifPresent(totals -> {
                ManifestTotals known = new ManifestTotals(execution, block.table, totals);
                RelationUsage demand = demands.get(block.use).where(totals.filter());
                Use use = uses.get(block.use);
                selects.put(use, block.table.select(execution, known.toRead(), use.columns(), demand));
                if (known.sparesAny()) {
                    answered.put(block.part, known);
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
        return filled(new Gaps() {
            @Override
            public String rows(Use use) {
                return requireNonNull(selects.get(use));
            }

            @Override
            public String totals(PossibleTotals part, Supplier<String> query) {
                ManifestTotals known = answered.get(part);
                return known == null
                        ? query.get()
                        : known.around(query.get(), part.names().get());
            }
        });
    }

    private Gaps filled(Gaps gaps) {
        return scalars == null ? gaps : scalars.fill(gaps);
    }

    private String select(Use use, RelationUsage demand, Optional<RowLimit> limit) {
        return use.relation() instanceof ScanRelation table && limit.isPresent() && !execution.isExplaining()
                ? table.select(execution, new FirstFiles(execution, table, limit.get()).plan(), use.columns(), demand)
                : use.relation().select(execution, use.columns(), demand);
    }

    private StubPlan learn() {
        return uses.stream().anyMatch(use -> use.relation().prunes())
                        && NARROWING.matcher(outline).find()
                ? learn(text)
                : StubPlan.NONE;
    }

    private StubPlan learn(QueryText query) {
        if (execution.isUnstable()
                || !uses.stream().allMatch(use -> use.relation().comparesPlainly())) {
            return StubPlan.NONE;
        }
        try (Workspace planner = execution.planningWorkspace()) {
            FilterLearner learner = new FilterLearner(planner);
            return learner.learn(withStubs(query, learner::stub));
        }
    }

    private List<RelationUsage> learnColumns() {
        if (execution.isUnstable()
                || uses.stream().noneMatch(use -> use.relation().gainsFromColumns())) {
            return Collections.nCopies(uses.size(), RelationUsage.ALL);
        }
        ColumnLearner learner = new ColumnLearner(execution.workspace());
        return learner.learn(withStubs(text, learner::stub));
    }

    /** Stubs are made in the order of the uses, one for each. */
    private String withStubs(QueryText query, Function<List<Field>, String> stub) {
        IdentityHashMap<Use, String> stubs = new IdentityHashMap<>();
        return query.write(filled(new Gaps() {
            @Override
            public String rows(Use use) {
                return stubs.computeIfAbsent(use, unused -> stub.apply(use.columns()));
            }

            @Override
            public boolean runs() {
                return false;
            }
        }));
    }

    private final class Finder implements Gaps {
        private final Set<Use> seen = Collections.newSetFromMap(new IdentityHashMap<>());

        @Override
        public String rows(Use use) {
            if (seen.add(use)) {
                uses.add(use);
            }
            return "";
        }

        @Override
        public String totals(PossibleTotals part, Supplier<String> query) {
            int before = uses.size();
            String written = query.get();
            if (uses.size() == before + 1
                    && uses.get(before).relation() instanceof ScanRelation table
                    && table.prunes()) {
                blocks.add(new Block(part, before, table));
            }
            return written;
        }

        @Override
        public String scalar(QueryText.Scalar part, Supplier<String> query) {
            hasScalars = true;
            return query.get();
        }
    }
}
