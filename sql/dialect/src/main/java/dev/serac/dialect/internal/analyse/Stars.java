package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The columns, or the fields of a struct, that a star stands for. */
final class Stars {
    private Stars() {}

    static List<Attribute> expand(Analyser analyser, Expression.Star star, Scope scope) {
        List<Attribute> columns = columns(star, scope);
        Expression.Name struct = new Expression.Name(star.at(), star.qualifier());
        if (columns.isEmpty() && !star.qualifier().isEmpty()) {
            Scope.Outer outer = scope.outer();
            if (outer != null && scope.find(struct).isEmpty()) {
                columns = columns(star, outer.scope());
                columns.forEach(outer::use);
            }
            if (columns.isEmpty()) {
                columns = ExpressionAnalyser.fieldsOf(
                        analyser.expressions.analyse(struct, scope).value(), star.at());
            }
        }
        return star.replaced() == null
                ? without(columns, star.except(), star.at())
                : replaced(analyser, columns, star.replaced(), scope);
    }

    private static List<Attribute> replaced(
            Analyser analyser, List<Attribute> columns, Expression.Alias change, Scope scope) {
        Attribute old = find(change.names(), columns, change.at()).attribute();
        Typed value = analyser.expressions.analyse(change.value(), scope).value();
        return columns.stream()
                .map(column -> column.equals(old) ? new Attribute(old.name(), value) : column)
                .toList();
    }

    private static Scope.Found find(List<String> name, List<Attribute> columns, Position at) {
        return Scope.find(new Expression.Name(at, name), columns)
                .orElseThrow(() -> ExpressionAnalyser.unknown(
                        at, name, columns.stream().map(Attribute::name).toList()));
    }

    private static List<Attribute> columns(Expression.Star star, Scope scope) {
        return scope.inputs().stream()
                .filter(column -> column.isQualifiedBy(star.qualifier())
                        && (column.visibility() == Attribute.Visibility.SHOWN
                                || (column.visibility() == Attribute.Visibility.WHEN_QUALIFIED
                                        && !star.qualifier().isEmpty())))
                .map(column -> column.with(Attribute.Visibility.SHOWN))
                .toList();
    }

    private static List<Attribute> without(List<Attribute> columns, List<List<String>> names, Position at) {
        Map<Attribute, List<List<String>>> dropped = new HashMap<>();
        for (List<String> parts : names) {
            Scope.Found found = find(parts, columns, at);
            dropped.computeIfAbsent(found.attribute(), column -> new ArrayList<>())
                    .add(found.fields());
        }
        List<Attribute> kept = new ArrayList<>();
        for (Attribute column : columns) {
            List<List<String>> fields = dropped.get(column);
            if (fields == null) {
                kept.add(column);
            } else if (!fields.contains(List.of())) {
                List<Attribute> rest = without(ExpressionAnalyser.fieldsOf(column.value(), at), fields, at);
                kept.add(column.with(Structs.of(
                        rest.stream().map(Attribute::name).toList(),
                        rest.stream().map(Attribute::value).toList())));
            }
        }
        return kept;
    }
}
