package dev.serac.dialect.internal.print;

import dev.serac.dialect.internal.tree.DeepStack;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the columns that a plan's expressions name, so that scans give no others, and counts the scans of common tables. It also notes random values. */
final class UsedColumns {
    private final Set<Typed.Column> used = new HashSet<>();
    private final List<Integer> scanned = new ArrayList<>();
    private boolean repeatable = true;
    private int depth;

    private UsedColumns() {}

    static UsedColumns of(Plan plan) {
        UsedColumns finder = new UsedColumns();
        finder.visit(plan);
        return finder;
    }

    boolean contains(Typed.Column column) {
        return used.contains(column);
    }

    int scansOf(Plan.CommonTable table) {
        return Collections.frequency(scanned, table.id());
    }

    boolean isRepeatable() {
        return repeatable;
    }

    private void visit(Plan plan) {
        descend();
        visitParts(plan);
        depth--;
    }

    /** This walk comes before the printing, and so finds out how much stack that needs. */
    private void descend() {
        if (++depth > DeepStack.SHALLOW) {
            DeepStack.require();
        }
    }

    private void visitParts(Plan plan) {
        if (plan instanceof Plan.Project project) {
            visit(project.input(), project.columns());
        } else if (plan instanceof Plan.Extend extend) {
            visit(extend.input(), extend.columns());
        } else if (plan instanceof Plan.Group group) {
            used.addAll(group.keys());
            visit(group.input(), group.aggregates());
        } else if (plan instanceof Plan.Filter filter) {
            visit(filter.condition());
            visit(filter.input());
        } else if (plan instanceof Plan.Join join) {
            visit(join.condition());
            visit(join.left());
            visit(join.right());
        } else if (plan instanceof Plan.Sort sort) {
            sort.keys().forEach(key -> visit(key.value()));
            visit(sort.input());
        } else if (plan instanceof Plan.Distinct distinct) {
            visit(distinct.input());
        } else if (plan instanceof Plan.Limit limit) {
            visit(limit.input());
        } else if (plan instanceof Plan.SetOperation set) {
            visit(set.left());
            visit(set.right());
        } else if (plan instanceof Plan.With with) {
            with.tables().forEach(table -> visit(table.plan()));
            visit(with.body());
        } else if (plan instanceof Plan.Values values) {
            values.rows().forEach(row -> row.forEach(this::visit));
        } else if (plan instanceof Plan.TableFunction function) {
            visit(function.call());
        } else if (plan instanceof Plan.CommonTableScan scan) {
            scanned.add(scan.id());
        }
    }

    private void visit(Plan input, List<Plan.Assignment> columns) {
        columns.forEach(column -> visit(column.value()));
        visit(input);
    }

    private void visit(Typed value) {
        descend();
        if (value instanceof Typed.Column column) {
            used.add(column);
        } else if (value instanceof Typed.Subquery subquery) {
            visit(subquery.plan());
        }
        repeatable &= !value.isRandomItself();
        value.children().forEach(this::visit);
        depth--;
    }
}
