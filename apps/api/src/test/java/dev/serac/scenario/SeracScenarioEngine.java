package dev.serac.scenario;

import dev.serac.Result;
import dev.serac.Serac;
import dev.serac.Session;
import dev.serac.data.Row;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.testkit.ScenarioEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Serac in this process, through its public API. */
public final class SeracScenarioEngine implements ScenarioEngine, AutoCloseable {
    private final Serac serac;

    public SeracScenarioEngine(Path warehouse) {
        this(Serac.builder(warehouse));
    }

    public SeracScenarioEngine(Serac.Builder settings) {
        this(settings.catalog("prod").notices(notice -> {}).open());
    }

    /** @param serac with the default catalog {@code prod}; it is closed with this */
    public SeracScenarioEngine(Serac serac) {
        this.serac = serac;
    }

    @Override
    public List<List<Object>> run(List<String> statements) {
        try (Session session = serac.session()) {
            List<List<Object>> rows = new ArrayList<>();
            statements.forEach(statement -> rows.addAll(rowsOf(session.sql(statement))));
            return rows;
        } catch (SeracException e) {
            throw new Refused(e.getMessage(), e);
        }
    }

    /** Verifies the tables that a scenario has left. */
    public void assertSound(String namespace) {
        Soundness.assertAllSound(serac, namespace);
    }

    @Override
    public void close() {
        serac.close();
    }

    /** Reads all of a result, and closes it. */
    public static List<List<Object>> rowsOf(Result result) {
        List<Field> columns = result.columns();
        return result.toList().stream()
                .map(row -> IntStream.range(0, columns.size())
                        .mapToObj(i -> plain(columns.get(i).type(), row.get(i)))
                        .toList())
                .toList();
    }

    private static Object plain(Type type, Object value) {
        if (value == null) {
            return null;
        }
        List<Field> children = type.children();
        Map<Object, Object> object = new LinkedHashMap<>();
        return switch (type.kind()) {
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, DECIMAL -> value;
            case VARIANT -> Json.parse((String) value, "a variant");
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> plain(children.get(0).type(), element))
                                .toList();
            case STRUCT -> {
                for (int i = 0; i < children.size(); i++) {
                    object.put(children.get(i).name(), plain(children.get(i).type(), ((Row) value).get(i)));
                }
                yield object;
            }
            case MAP -> {
                ((Map<?, ?>) value)
                        .forEach((key, entry) -> object.put(
                                plain(children.get(0).type(), key),
                                plain(children.get(1).type(), entry)));
                yield object;
            }
            default -> JavaValues.text(value);
        };
    }
}
