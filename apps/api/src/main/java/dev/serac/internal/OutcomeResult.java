package dev.serac.internal;

import dev.serac.Result;
import dev.serac.data.Row;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Outcome;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A statement's outcome as Java rows. */
record OutcomeResult(Outcome outcome) implements Result {
    @Override
    public List<Field> columns() {
        return outcome.columns();
    }

    @Override
    public Stream<Row> stream() {
        return outcome.rows().map(values -> JavaValues.toRow(outcome.columns(), values));
    }

    @Override
    public Iterator<Row> iterator() {
        return stream().iterator();
    }

    @Override
    public List<Row> toList() {
        try (outcome) {
            return stream().toList();
        }
    }

    @Override
    public void close() {
        outcome.close();
    }
}
