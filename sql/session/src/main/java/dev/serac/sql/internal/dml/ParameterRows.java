package dev.serac.sql.internal.dml;

import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.write.RowSpool;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.query.QuerySource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sets of parameters whose types fit together, as a relation with a column for each {@code ?}. */
final class ParameterRows {
    private final List<List<Parameter>> rows = new ArrayList<>();
    private List<Type> types;

    private ParameterRows(List<Parameter> first) {
        types = first.stream().map(Parameter::type).toList();
        rows.add(first);
    }

    /**
     * Most batches make one group.
     *
     * @param anyScale the positions where 1.5 is as good as 1.50, and an int as a long
     */
    static List<ParameterRows> group(Iterable<List<Parameter>> batch, Set<Integer> anyScale) {
        List<ParameterRows> groups = new ArrayList<>();
        for (List<Parameter> row : batch) {
            if (groups.stream().noneMatch(group -> group.take(row, anyScale))) {
                groups.add(new ParameterRows(row));
            }
        }
        return groups;
    }

    /** What stands in the place of a mark. A column of nothing but NULL would take some type, which a bare NULL does not. */
    Token reference(int position, Token mark) {
        boolean unknown = types.get(position).equals(Types.UNKNOWN);
        return new Token(
                unknown ? Token.Kind.WORD : Token.Kind.BACKTICKED,
                unknown ? "NULL" : column(position),
                mark.start(),
                mark.end(),
                List.of());
    }

    private static String column(int position) {
        return "parameter " + (position + 1);
    }

    QuerySource.Relation relation() {
        List<Field> columns = IntStream.range(0, types.size())
                .mapToObj(i -> Field.optional(column(i), types.get(i)))
                .toList();
        return new QuerySource.Fixed(
                columns,
                run -> RowSpool.select(
                        run.workspace(),
                        columns,
                        rows.stream().map(this::values).iterator()));
    }

    private List<@Nullable Object> values(List<Parameter> row) {
        List<@Nullable Object> values = new ArrayList<>(row.size());
        for (int i = 0; i < row.size(); i++) {
            values.add(row.get(i).as(types.get(i)));
        }
        return values;
    }

    private boolean take(List<Parameter> row, Set<Integer> anyScale) {
        List<Type> widened = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            Type type = row.get(i).type();
            Optional<Type> wider = Parameter.wider(types.get(i), type);
            if (wider.isEmpty() || !(anyScale.contains(i) || behaveAlike(types.get(i), type))) {
                return false;
            }
            widened.add(wider.get());
        }
        types = widened;
        return rows.add(row);
    }

    /** Whether two types that have a wider one give the same results in it. */
    private static boolean behaveAlike(Type one, Type other) {
        if (one.equals(other) || one.equals(Types.UNKNOWN) || other.equals(Types.UNKNOWN)) {
            return true;
        } else if (one instanceof Type.Decimal first && other instanceof Type.Decimal second) {
            return first.scale() == second.scale();
        }
        return one.isNested()
                && IntStream.range(0, one.children().size())
                        .allMatch(i -> behaveAlike(
                                one.children().get(i).type(),
                                other.children().get(i).type()));
    }
}
