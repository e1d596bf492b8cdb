package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.function.encoding.FormatOptions;
import dev.serac.dialect.internal.parse.TypeParser;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.error.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The schemas and options that functions on JSON, CSV and variants take. They must be constant. */
final class FormatArguments {
    private FormatArguments() {}

    static DataType schema(Call call, int index) {
        if (call.type(index) != STRING || !call.isConstant(index) || !(call.constant(index) instanceof String text)) {
            throw call.error(
                    ErrorCode.INVALID_SCHEMA,
                    call.name() + " takes a schema as constant text, such as 'id INT, name STRING'.");
        } else if (text.stripLeading().startsWith("{")) {
            throw call.unsupported("a schema written in JSON");
        }
        return TypeParser.schema(text);
    }

    /** @param known the names of the options that are honoured, with blanks between them */
    static FormatOptions options(Call call, int index, String... known) {
        Map<String, String> options = new HashMap<>();
        if (index < call.size()) {
            if (!(call.type(index) instanceof DataType.MapOf map)
                    || !map.parts().stream().allMatch(part -> part == STRING || part == VOID)
                    || !call.isConstant(index)
                    || !(call.constant(index) instanceof List<?> entries)) {
                throw call.error(
                        ErrorCode.INVALID_OPTIONS,
                        call.name() + " takes its options as a constant map of text, such as map('mode', 'FAILFAST').");
            }
            for (Object entry : entries) {
                String name = (String) ((List<?>) entry).get(0);
                if (Stream.of(String.join(" ", known).split(" ")).noneMatch(name::equalsIgnoreCase)) {
                    throw call.unsupported("the option '" + name + "' of " + call.name());
                } else if (!(((List<?>) entry).get(1) instanceof String value)) {
                    throw call.error(ErrorCode.INVALID_OPTIONS, "The option " + name + " cannot be NULL.");
                } else {
                    options.put(name, value);
                }
            }
        }
        return new FormatOptions(options, call.clock());
    }

    /** The example from which a schema is inferred. */
    static String example(Call call) {
        if (call.type(0) != STRING || !(call.constant(0) instanceof String text)) {
            throw call.mismatch("it takes constant text that is not NULL");
        }
        return text;
    }

    /** Refuses a type of which a part passes the test, or is one that Spark keeps out of every format. */
    static void refuse(Call call, DataType type, Predicate<DataType> test) {
        if (type.contains(part -> part == TIME || part instanceof DataType.Extra || test.test(part))) {
            throw call.unsupported(call.name() + " with the type " + type);
        }
    }
}
