package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.typed.JavaFunction;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/** Where a statement calls Java, so that a failure on a row can point there. */
final class CallPositions {
    private final Set<JavaFunction> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<JavaFunction, Position> positions = new HashMap<>();

    /** The engine takes equal functions for one, so those in several places get none. */
    void note(JavaFunction function, Position at) {
        if (seen.add(function)) {
            positions.merge(function, at, (first, second) -> first.equals(second) ? first : Position.NONE);
        }
    }

    Position of(JavaFunction function) {
        return positions.getOrDefault(function, Position.NONE);
    }
}
