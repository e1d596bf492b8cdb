package dev.serac.cli.internal.output;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.value.ValueText;
import dev.serac.schema.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object for each row, one a line.
 *
 * @param array whether they stand in one JSON array
 */
record JsonPrinter(boolean array) implements RowPrinter {
    @Override
    public void print(List<Field> columns, Iterator<List<@Nullable Object>> rows, Writer out) throws IOException {
        List<String> names = ValueText.uniqueNames(columns);
        out.append(array ? "[\n" : "");
        while (rows.hasNext()) {
            out.append(Json.write(ValueText.object(names, columns, rows.next())))
                    .append(array && rows.hasNext() ? ",\n" : "\n");
        }
        out.append(array ? "]\n" : "");
    }
}
