package dev.serac.sql.internal.dml;

import static java.util.Objects.requireNonNull;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.query.QueryRewriter;
import dev.serac.sql.internal.syntax.Cursor;
import dev.serac.sql.internal.syntax.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Narrows the target of a MERGE to the files that can hold the source's keys. */
final class JoinKeys {
    /** Up to this many keys are listed, which prunes buckets too. More are taken as a range. */
    private static final int MOST_LISTED = 200;

    private static final Set<String> NOT_A_PLAIN_CONJUNCTION = Set.of("OR", "BETWEEN", "CASE");

    private final Workspace workspace;
    private final RowEdit edit;
    private final String sourceTable;
    private final String sourceAlias;

    JoinKeys(Workspace workspace, RowEdit edit, String sourceTable, String sourceAlias) {
        this.workspace = workspace;
        this.edit = edit;
        this.sourceTable = sourceTable;
        this.sourceAlias = sourceAlias;
    }

    /** From the parts of the condition that read {@code target.column = source.column}. */
    Expr filterFor(Cursor condition) {
        return filterFor(condition.remaining());
    }

    private Expr filterFor(List<Token> tokens) {
        if (tokens.size() == 1 && tokens.get(0).isParentheses() && !QueryRewriter.startsQuery(tokens.get(0))) {
            return filterFor(tokens.get(0).children());
        }
        if (tokens.stream().anyMatch(token -> token.isAny(NOT_A_PLAIN_CONJUNCTION))) {
            return Expr.TRUE;
        }
        List<List<Token>> parts = Token.split(tokens, "AND");
        if (parts.size() > 1) {
            return Expr.and(parts.stream().map(this::filterFor).toList());
        }
        List<List<Token>> sides = Token.split(tokens, "=");
        return sides.size() == 2
                ? Expr.and(equality(sides.get(0), sides.get(1)), equality(sides.get(1), sides.get(0)))
                : Expr.TRUE;
    }

    private Expr equality(List<Token> targetSide, List<Token> sourceSide) {
        Optional<Field> target = column(targetSide, edit.alias(), edit.target().columns());
        Optional<Field> source = column(
                sourceSide,
                sourceAlias,
                workspace.describe("FROM " + sourceTable).stream()
                        .map(EngineType.Member::toField)
                        .toList());
        if (target.isEmpty() || source.isEmpty()) {
            return Expr.TRUE;
        }
        Field column = target.get();
        Type type = source.get().type();
        if (!Transforms.accepts(Transform.bucket(1), column.type())
                || !(type.equals(column.type())
                        || (type.equals(Types.INT) && column.type().equals(Types.LONG)))) {
            return Expr.TRUE;
        }
        if (type.equals(Types.STRING) && hasCollation()) {
            return Expr.TRUE;
        }
        String key = Sql.cast(Sql.name(source.get().name()), column.type());
        List<Object> keys = values("SELECT DISTINCT " + key + " FROM " + sourceTable + " WHERE " + key
                + " IS NOT NULL LIMIT " + (MOST_LISTED + 1));
        if (keys.size() <= MOST_LISTED) {
            return new Condition(column, Condition.Op.IN, keys);
        }
        List<Object> range = values("SELECT min(" + key + "), max(" + key + ") FROM " + sourceTable);
        return Expr.and(
                Condition.of(column, Condition.Op.GE, range.get(0)),
                Condition.of(column, Condition.Op.LE, range.get(1)));
    }

    /** Under a collation, texts that differ can be equal. */
    private boolean hasCollation() {
        return !values("SELECT 1 FROM duckdb_tables() WHERE table_name = " + Sql.string(sourceTable)
                        + " AND sql LIKE '% COLLATE %'")
                .isEmpty();
    }

    private List<Object> values(String query) {
        return workspace
                .query(query)
                .rows()
                .flatMap(List::stream)
                .map(value -> requireNonNull(value))
                .toList();
    }

    private static Optional<Field> column(List<Token> side, String alias, List<Field> columns) {
        boolean qualified = side.size() == 3
                && side.get(0).isName()
                && side.get(0).text().equalsIgnoreCase(alias)
                && side.get(1).is(".")
                && side.get(2).isName();
        return columns.stream()
                .filter(column ->
                        qualified && column.name().equalsIgnoreCase(side.get(2).text()))
                .findFirst();
    }
}
