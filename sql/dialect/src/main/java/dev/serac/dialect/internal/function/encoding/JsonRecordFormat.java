package dev.serac.dialect.internal.function.encoding;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Files of JSON. Each line, or with {@code multiLine} each file, has an object or an array of objects. */
public record JsonRecordFormat(FormatOptions options) implements RecordFormat {
    public static final String OPTIONS = JsonReader.SYNTAX_OPTIONS + " primitivesAsString prefersDecimal multiLine";

    @Override
    public @Nullable String next(Iterator<String> lines) {
        while (lines.hasNext()) {
            String line = lines.next();
            if (line.trim().isEmpty()) {
                continue;
            } else if (!options.flag("multiLine", false)) {
                return line;
            }
            StringJoiner whole = new StringJoiner("\n").add(line);
            lines.forEachRemaining(whole::add);
            return whole.toString();
        }
        return null;
    }

    @Override
    public boolean hasHeader() {
        return false;
    }

    @Override
    public DataType.Struct typeOf(String first, Iterator<String> records) {
        JsonFactory factory = JsonReader.factory(options);
        DataType corrupt = new DataType.Struct(List.of(new DataType.Member(options.corruptName(), STRING)));
        DataType all = new DataType.Struct(List.of());
        while (records.hasNext()) {
            DataType row = rowOf(factory, records.next());
            all = InferredTypes.merged(all, row instanceof DataType.Struct || row == VOID ? row : corrupt, STRING);
        }
        if (all.equals(corrupt)) {
            throw new InvalidInputException(
                    ErrorCode.MALFORMED_RECORD_IN_PARSING,
                    "No record is an object of JSON. If one takes several lines, set the option multiLine to true.");
        }
        return (DataType.Struct) InferredTypes.settled(all);
    }

    @Override
    public Function<String, List<?>> reader(DataType.Struct type) {
        JsonReader one = new JsonReader(type, options);
        JsonReader many = new JsonReader(new DataType.ArrayOf(type), options);
        return record -> record.stripLeading().startsWith("[")
                        && many.read(record) instanceof List<?> rows
                        && rows.stream().allMatch(Objects::nonNull)
                ? rows
                : Collections.singletonList(one.read(record));
    }

    /** Text for a record that is no JSON. */
    private DataType rowOf(JsonFactory factory, String record) {
        try (JsonParser in = factory.createParser(record)) {
            in.nextToken();
            DataType type = InferredTypes.read(in, options);
            return type instanceof DataType.ArrayOf array ? array.element() : type;
        } catch (IOException e) {
            return STRING;
        }
    }
}
