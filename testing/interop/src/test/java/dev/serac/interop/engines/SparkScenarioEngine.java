package dev.serac.interop.engines;

import dev.serac.data.Row;
import dev.serac.interop.peer.SparkPeer;
import dev.serac.testkit.ScenarioEngine;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Spark as a player of scenarios. */
public record SparkScenarioEngine(SparkPeer spark) implements ScenarioEngine {
    @Override
    public List<List<Object>> run(List<String> statements) {
        try {
            return statements.stream()
                    .flatMap(statement -> spark.sql(statement).stream())
                    .map(row -> row.values().stream()
                            .map(SparkScenarioEngine::plain)
                            .toList())
                    .toList();
        } catch (SparkPeer.Refusal refusal) {
            throw new Refused(refusal.getMessage(), refusal);
        }
    }

    private static Object plain(Object value) {
        Map<Object, Object> object = new LinkedHashMap<>();
        if (value instanceof Row struct) {
            for (int i = 0; i < struct.size(); i++) {
                object.put(struct.names().get(i), plain(struct.get(i)));
            }
            return object;
        }
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, entry) -> object.put(plain(key), plain(entry)));
            return object;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(SparkScenarioEngine::plain).toList();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }
}
