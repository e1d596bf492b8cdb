package dev.serac.sql.internal.dml;

import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.write.RowSpool;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.query.QuerySource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

    /** Most batches make one group. */
    static List<ParameterRows> group(Iterable<List<Parameter>> batch) {
        List<ParameterRows> groups = new ArrayList<>();
        for (List<Parameter> row : batch) {
            if (groups.stream().noneMatch(group -> group.take(row))) {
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

    private boolean take(List<Parameter> row) {
        List<Type> widened = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            Type type = row.get(i).type();
            Optional<Type> wider = Parameter.wider(types.get(i), type);
            // Nanoseconds reach only to the year 2262, so they do not hold every other timestamp.
            if (wider.isEmpty()
                    || (Values.isTimestamp(type) && Values.isTimestamp(types.get(i)) && !type.equals(types.get(i)))) {
                return false;
            }
            widened.add(wider.get());
        }
        types = widened;
        return rows.add(row);
    }
}
