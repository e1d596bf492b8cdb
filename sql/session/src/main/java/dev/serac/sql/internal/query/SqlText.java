package dev.serac.sql.internal.query;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * Generated SQL.
 *
 * @param origins for places in it, the places in the user's script that they came from
 */
public record SqlText(String sql, NavigableMap<Integer, Integer> origins) {
    /** The user's place behind an offset in a statement that holds this text. */
    public Optional<Integer> originOf(String statement, int offset) {
        int start = statement.lastIndexOf(sql, offset);
        return start < 0 || offset > start + sql.length()
                ? Optional.empty()
                : Optional.ofNullable(origins.floorEntry(offset - start)).map(Map.Entry::getValue);
    }
}
