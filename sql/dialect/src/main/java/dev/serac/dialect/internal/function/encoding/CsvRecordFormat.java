package dev.serac.dialect.internal.function.encoding;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Files of CSV. Without options they have no header, and every column is text. */
public final class CsvRecordFormat implements RecordFormat {
    public static final String OPTIONS = CsvFormat.SYNTAX_OPTIONS + " header inferSchema comment multiLine";

    private final FormatOptions options;
    private final CsvFormat format;
    private final String comment;
    private final boolean multiLine;

    public CsvRecordFormat(FormatOptions options) {
        this.options = options;
        format = new CsvFormat(options, false);
        comment = options.text("comment", "");
        multiLine = options.flag("multiLine", false);
        if (comment.length() > 1) {
            throw options.invalid("comment", "one character");
        }
    }

    @Override
    public @Nullable String next(Iterator<String> lines) {
        while (lines.hasNext()) {
            String line = lines.next();
            if (!line.trim().isEmpty() && (comment.isEmpty() || !line.startsWith(comment))) {
                return multiLine ? continued(line, lines) : line;
            }
        }
        return null;
    }

    @Override
    public boolean hasHeader() {
        return options.flag("header", false);
    }

    @Override
    public DataType.Struct typeOf(String first, Iterator<String> records) {
        List<@Nullable String> header = format.split(first);
        DataType[] types = new DataType[header.size()];
        Arrays.fill(types, VOID);
        if (options.flag("inferSchema", false)) {
            options.prepareToRead(DataType.Simple.DATE);
            options.prepareToRead(DataType.Simple.TIMESTAMP);
            records.forEachRemaining(record -> widen(types, format.split(record)));
        }
        List<DataType.Member> members = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            String name = hasHeader() ? header.get(i) : null;
            boolean twice = name != null
                    && header.stream().filter(name::equalsIgnoreCase).count() > 1;
            members.add(new DataType.Member(
                    name == null || name.isEmpty() ? "_c" + i : twice ? name + i : name,
                    types[i] == VOID ? STRING : types[i]));
        }
        return new DataType.Struct(members);
    }

    @Override
    public Function<String, List<?>> reader(DataType.Struct type) {
        return CsvFormat.reader(type, options).andThen(row -> List.<Object>of(row));
    }

    /** The type that holds two which were inferred from text. */
    public static DataType merged(DataType a, DataType b) {
        return a.isIntegral() && b.isIntegral()
                ? CommonTypes.of(a, b).orElseThrow()
                : InferredTypes.merged(a, b, STRING);
    }

    private void widen(DataType[] types, List<@Nullable String> cells) {
        for (int i = 0; i < Math.min(types.length, cells.size()); i++) {
            String cell = cells.get(i);
            if (cell != null && !format.fits(cell, types[i])) {
                types[i] = merged(types[i], format.typeOf(cell));
            }
        }
    }

    private String continued(String line, Iterator<String> lines) {
        StringBuilder record = new StringBuilder(line);
        boolean open = format.endsWithinQuotes(line, false);
        while (open && lines.hasNext()) {
            String more = lines.next();
            record.append('\n').append(more);
            open = format.endsWithinQuotes(more, true);
        }
        return record.toString();
    }
}
