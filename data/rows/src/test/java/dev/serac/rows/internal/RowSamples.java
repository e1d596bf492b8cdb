package dev.serac.rows.internal;

import dev.serac.core.internal.data.FileSummary;
import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBWriter;
import org.locationtech.jts.io.WKTReader;

/** Edge values of every type, and short ways to put rows in files. */
final class RowSamples {
    static final List<FileFormat> FORMATS = List.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO);

    private RowSamples() {}

    static Map<Type, List<Object>> edgeValues() {
        Map<Type, List<Object>> values = new LinkedHashMap<>();
        List<Object> micros = List.of(
                0L,
                1L,
                -1_000_000L,
                -999_001L,
                -1_000_001L,
                -1_500_000L,
                -62_135_596_800_000_000L,
                -12_219_724_799_999_999L,
                253_402_300_799_999_999L);
        List<Object> nanos = List.of(0L, 1L, -1_000_000_001L, Long.MIN_VALUE, Long.MAX_VALUE);
        List<Object> shapes = List.of(wkb("POINT (1 2)"), wkb("POINT EMPTY"), wkb("POLYGON ((0 0, 4 0, 4 4, 0 0))"));
        values.put(Types.BOOLEAN, List.of(true, false));
        values.put(Types.INT, List.of(Integer.MIN_VALUE, Integer.MAX_VALUE));
        values.put(Types.LONG, List.of(Long.MIN_VALUE, Long.MAX_VALUE));
        values.put(Types.FLOAT, List.of(0f, -0f, Float.NaN, Float.NEGATIVE_INFINITY, Float.MIN_VALUE));
        values.put(Types.DOUBLE, List.of(0d, -0d, Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE));
        for (int digits : new int[] {1, 9, 10, 18, 19, 38}) {
            for (int scale : new int[] {0, digits}) {
                BigDecimal most = new BigDecimal(new BigInteger("9".repeat(digits)), scale);
                values.put(
                        Types.decimal(digits, scale),
                        List.of(
                                most,
                                most.negate(),
                                BigDecimal.valueOf(0, scale),
                                new BigDecimal(BigInteger.TEN.pow(digits - 1), scale),
                                BigDecimal.valueOf(-1, scale)));
            }
        }
        values.put(Types.DATE, List.of(0, -1, -719_162, -141_432, 2_932_896));
        values.put(Types.TIME, List.of(0L, 86_399_999_999L));
        values.put(Types.TIMESTAMP, micros);
        values.put(Types.TIMESTAMPTZ, micros);
        values.put(Types.TIMESTAMP_NS, nanos);
        values.put(Types.TIMESTAMPTZ_NS, nanos);
        values.put(Types.STRING, List.of("", "a\0b", "é😀", "x".repeat(5000)));
        values.put(Types.UUID, List.of(new UUID(-1, -1), new UUID(0, 1)));
        values.put(Types.fixed(3), List.of(Bytes.fromHex("ff0080"), Bytes.fromHex("000000")));
        values.put(Types.BINARY, List.of(Bytes.fromHex(""), Bytes.fromHex("ff00")));
        values.put(
                Types.VARIANT,
                List.of(
                        "null",
                        "-0.0",
                        "{\"a\":[1,300,70000,5000000000,1.50,\"é\",null,{}],\"b\":true}",
                        "99999999999999999999",
                        "1.0E100"));
        values.put(Types.GEOMETRY, shapes);
        values.put(new Type.Geography("srid:4269", "karney"), shapes);
        return values;
    }

    static Bytes wkb(String text) {
        try {
            return Bytes.wrap(new WKBWriter().write(new WKTReader().read(text)));
        } catch (ParseException e) {
            throw new IllegalArgumentException(e);
        }
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static Field field(int id, String name, Type type) {
        return Field.optional(name, type).withId(id);
    }

    static List<Field> numbered(Field... fields) {
        return Schemas.assignIds(List.of(fields), new AtomicInteger()::incrementAndGet);
    }

    static FileSummary write(
            Path path, FileFormat format, List<Field> fields, Map<String, String> properties, List<List<Object>> rows) {
        try (RowFileWriter writer = new RowFileWriter(path, format, fields, properties, Long.MAX_VALUE)) {
            rows.forEach(writer::write);
            return writer.finish();
        }
    }

    static List<List<Object>> read(Path path, FileFormat format, List<Field> fields) {
        return read(path, format, fields, NameMapping.NONE);
    }

    static List<List<Object>> read(Path path, FileFormat format, List<Field> fields, NameMapping mapping) {
        try (RowFileReader reader = new RowFileReader(LocalCopy.of(path), format, mapping)) {
            List<List<Object>> rows = new ArrayList<>();
            reader.rows(fields, Map.of()).forEachRemaining(rows::add);
            return rows;
        }
    }
}
