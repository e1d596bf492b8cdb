package dev.serac.sql.internal.dml;

import dev.serac.dialect.internal.analyse.Analyser;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Placeholders;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.Queries;
import dev.serac.sql.internal.query.RelationSource;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * The VALUES of an INSERT for many sets of parameters. They reach the engine as a relation, and each {@code ?} becomes its column.
 *
 * @param rows the cells of each row as they are written
 * @param given the column that each cell is for
 */
record ValuesBatch(Cursor source, List<List<List<Token>>> rows, List<Field> given) {
    /** A query for whole rows of the table. */
    String select(Execution execution, WriteTarget target, List<List<Parameter>> batch) {
        List<Token> marks =
                Token.flatten(source.remaining()).filter(token -> token.is("?")).toList();
        Set<Integer> spelled = spelled(marks);
        StringJoiner all = new StringJoiner(" UNION ALL ");
        for (ParameterRows group : ParameterRows.group(
                batch.stream().map(set -> withText(set, spelled)).toList())) {
            Analyser analyser = execution.queries().analyser();
            for (List<List<Token>> row : rows) {
                Relation parameters = analyser.scan(new RelationSource(group.relation()));
                List<Typed> values = new ArrayList<>();
                for (List<Token> cell : row) {
                    Cursor tokens =
                            source.over(Placeholders.replace(cell, mark -> group.reference(marks.indexOf(mark), mark)));
                    values.add(NewRows.value(
                            analyser,
                            Queries.parseExpression(tokens),
                            given.get(values.size()),
                            parameters.attributes()));
                }
                all.add("(" + NewRows.select(execution, parameters.plan(), values, given, target.columns(), true)
                        + ")");
            }
        }
        return "FROM (" + all + ")";
    }

    /** The marks whose decimals go as text. The scale of other rows would change 1.5 to '1.50'. */
    private Set<Integer> spelled(List<Token> marks) {
        Set<Integer> positions = new HashSet<>();
        for (List<List<Token>> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                Type type = given.get(i).type();
                if (row.get(i).size() == 1 && type.kind() == Type.Kind.STRING) {
                    positions.add(marks.indexOf(row.get(i).get(0)));
                }
            }
        }
        return positions;
    }

    private static List<Parameter> withText(List<Parameter> set, Set<Integer> positions) {
        List<Parameter> changed = set;
        for (int i = 0; i < set.size(); i++) {
            if (set.get(i).value() instanceof BigDecimal number && positions.contains(i)) {
                changed = new ArrayList<>(changed);
                changed.set(i, Parameter.of(number.toPlainString()));
            }
        }
        return changed;
    }
}
