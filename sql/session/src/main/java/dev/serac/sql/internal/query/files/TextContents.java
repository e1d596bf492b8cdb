package dev.serac.sql.internal.query.files;

import dev.serac.dialect.internal.function.TableValues;
import dev.serac.dialect.internal.function.encoding.FormatOptions;
import dev.serac.dialect.internal.function.encoding.RecordFormat;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.engine.internal.write.RowSpool;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Files of CSV or JSON. Java reads them, since DuckDB's readers take quotes, numbers and bad records in other ways than Spark's. */
record TextContents(Function<FormatOptions, RecordFormat> formats, Map<String, String> options, Charset charset)
        implements FileContents {
    @Override
    public DataType.Struct typeOf(Execution execution, List<Path> files) {
        RecordFormat format = format(execution);
        try (FileRecords start = new FileRecords(execution.workspace(), files, charset, format, false);
                FileRecords all = new FileRecords(execution.workspace(), files, charset, format, format.hasHeader())) {
            return start.hasNext() ? format.typeOf(start.next(), all) : new DataType.Struct(List.of());
        }
    }

    @Override
    public String select(Execution execution, List<Path> files, DataType.Struct type, List<Integer> wanted) {
        List<Field> columns = new ArrayList<>();
        wanted.forEach(i -> columns.add(
                Field.optional("c" + i, IcebergTypes.toIceberg(type.parts().get(i)))));
        columns.add(Field.optional("file", Types.INT));
        RecordFormat format = format(execution);
        Function<String, List<?>> reader = format.reader(type);
        try (FileRecords records = new FileRecords(
                execution.workspace(),
                execution.isExplaining() ? List.of() : files,
                charset,
                format,
                format.hasHeader())) {
            return RowSpool.select(execution.workspace(), columns, new Iterator<>() {
                private Iterator<?> rows = Collections.emptyIterator();

                @Override
                public boolean hasNext() {
                    while (!rows.hasNext() && records.hasNext()) {
                        rows = reader.apply(records.next()).iterator();
                    }
                    return rows.hasNext();
                }

                @Override
                public List<@Nullable Object> next() {
                    List<?> row = (List<?>) rows.next();
                    List<@Nullable Object> values = new ArrayList<>();
                    for (int position : wanted) {
                        values.add(
                                TableValues.internal(columns.get(values.size()).type(), row.get(position)));
                    }
                    values.add(records.file());
                    return values;
                }
            });
        }
    }

    private RecordFormat format(Execution execution) {
        return formats.apply(new FormatOptions(options, execution.clock()));
    }
}
