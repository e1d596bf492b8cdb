package dev.serac.sql.internal.dml;

import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.analyse.Attribute;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Placeholders;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.query.Queries;
import dev.serac.sql.internal.query.RelationSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Many inserts of VALUES as one write. Each row gets the values that its own statement would give it. */
public final class InsertBatch {
    private InsertBatch() {}

    /** The rows of an INSERT INTO with VALUES that read no table. Otherwise none. */
    public static List<Token> listedRows(Cursor statement) {
        if (!statement.at("INSERT", "INTO")) {
            return List.of();
        }
        try {
            Cursor source = new Insert(statement.copy()).plainSource();
            if (source == null || !source.accept("VALUES") || hasSubquery(source.remaining())) {
                return List.of();
            }
            List<Token> rows = source.separated(Cursor::next);
            return source.atEnd() ? rows : List.of();
        } catch (InvalidInputException shownWhenItRuns) {
            return List.of();
        }
    }

    /** For statements that differ only in their {@link #listedRows}. */
    public static Statement ofStatements(List<Cursor> statements) {
        return execution -> new Insert(statements.get(0).copy())
                .writeListed(execution, (target, listed) -> rowsOf(statements.stream(), target, listed));
    }

    /** For a statement with {@link #listedRows}. */
    public static Statement ofParameters(Cursor statement, List<List<Parameter>> sets) {
        return execution -> new Insert(statement.copy()).writeListed(execution, (target, listed) -> {
            try {
                return rowsFromRelation(statement, sets, target, listed);
            } catch (InvalidInputException | UnsupportedFeatureException needsConstants) {
                // As in INTERVAL ? DAY. Any other fault shows again.
                return rowsOf(sets.stream().map(set -> Placeholders.bind(statement, set)), target, listed);
            }
        });
    }

    private static String rowsOf(Stream<Cursor> statements, WriteTarget target, ListedValues listed) {
        return NewRows.select(
                listed.execution(),
                listed.of(statements.map(InsertBatch::cells)),
                listed.given(),
                target.columns(),
                listed.assignment());
    }

    /** The sets of parameters reach the engine as a relation, and each {@code ?} becomes its column. */
    private static String rowsFromRelation(
            Cursor statement, List<List<Parameter>> sets, WriteTarget target, ListedValues listed) {
        Execution execution = listed.execution();
        List<Token> marks = Token.flatten(statement.remaining())
                .filter(token -> token.is("?"))
                .toList();
        StringJoiner all = new StringJoiner(" UNION ALL ", "FROM (", ")");
        for (ParameterRows group : ParameterRows.group(sets, storedAsNumbers(statement, marks, listed.given()))) {
            List<Plan> scans = new ArrayList<>();
            List<List<Typed>> rows = new ArrayList<>();
            for (List<Expression> row : cells(statement.over(
                    Placeholders.replace(statement.remaining(), mark -> group.reference(marks.indexOf(mark), mark))))) {
                Relation parameters = execution.queries().analyser().scan(new RelationSource(group.relation()));
                scans.add(parameters.plan());
                rows.add(listed.analysed(row, parameters.attributes()));
            }
            Iterator<Plan> scan = scans.iterator();
            for (List<Typed> row : listed.unified(rows)) {
                Relation values = new Relation(
                        scan.next(),
                        row.stream().map(value -> new Attribute("", value)).toList());
                all.add("("
                        + NewRows.select(execution, values, listed.given(), target.columns(), listed.assignment())
                        + ")");
            }
        }
        return all.toString();
    }

    private static List<List<Expression>> cells(Cursor statement) {
        return ((Query.InlineTable) Queries.parse(requireNonNull(new Insert(statement.copy()).plainSource()))).rows();
    }

    /** The positions of the marks that stand alone for a column of numbers, where their own type leaves no trace. */
    private static Set<Integer> storedAsNumbers(Cursor statement, List<Token> marks, List<Field> given) {
        Set<Integer> positions = new HashSet<>();
        for (Token row : listedRows(statement)) {
            List<List<Token>> cells = row.isParentheses() ? Token.split(row.children(), ",") : List.of(List.of(row));
            for (int i = 0; i < Math.min(cells.size(), given.size()); i++) {
                if (cells.get(i).size() == 1
                        && IcebergTypes.toSql(given.get(i).type()).isNumeric()) {
                    positions.add(marks.indexOf(cells.get(i).get(0)));
                }
            }
        }
        return positions;
    }

    private static boolean hasSubquery(List<Token> tokens) {
        for (Token token : tokens) {
            if (token.is("SELECT") || token.is("FROM") || token.is("TABLE") || hasSubquery(token.children())) {
                return true;
            }
        }
        return false;
    }
}
