package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.function.encoding.CsvFormat;
import dev.serac.dialect.internal.function.encoding.FormatOptions;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;

/** Functions on records of CSV. */
final class CsvFunctions {
    static final String NAMES = "from_csv to_csv schema_of_csv";

    private CsvFunctions() {}

    static Typed resolve(Call call) {
        call.atLeast(1).shown(call.name() + "({0})");
        return switch (call.name()) {
            case "from_csv" -> {
                DataType.Struct type =
                        flat(call, FormatArguments.schema(call.count(2, 3).expect(0, STRING), 1), VOID);
                var reader = CsvFormat.reader(
                        type,
                        FormatArguments.options(
                                call,
                                2,
                                CsvFormat.SYNTAX_OPTIONS,
                                FormatOptions.OF_TIMES,
                                FormatOptions.OF_BAD_RECORDS));
                yield call.java(type, values -> reader.apply(values.text(0)));
            }
            case "to_csv" -> {
                var writer = CsvFormat.writer(
                        flat(call, call.count(1, 2).type(0), BINARY),
                        FormatArguments.options(call, 1, CsvFormat.SYNTAX_OPTIONS, FormatOptions.OF_TIMES, "quoteAll"));
                yield call.java(STRING, values -> writer.apply(values.list(0)));
            }
            case "schema_of_csv" ->
                Typed.Literal.of(CsvFormat.typeOf(
                                FormatArguments.example(call.count(1, 2)),
                                FormatArguments.options(call, 1, CsvFormat.SYNTAX_OPTIONS))
                        .sql());
            default -> throw call.notOfFamily();
        };
    }

    private static DataType.Struct flat(Call call, DataType type, DataType refused) {
        if (!(type instanceof DataType.Struct struct)) {
            throw call.error(ErrorCode.INVALID_SCHEMA, "A record of CSV is a struct, and not " + type + ".");
        }
        struct.parts()
                .forEach(field -> FormatArguments.refuse(
                        call,
                        field,
                        part -> part.isNested() || part == VARIANT || part == INTERVAL || part == refused));
        return struct;
    }
}
