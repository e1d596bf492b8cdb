package dev.serac.format.internal.metadata;

import dev.serac.error.InvalidInputException;
import dev.serac.schema.Schema;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/** Gives ids to the schemas, specs, orders or view versions that one commit adds. */
final class Numbering<T> {
    private final String what;
    private final Map<Integer, T> byId;
    private final int firstId;
    private final BiFunction<T, Integer, T> withId;
    private final BiPredicate<T, T> alike;
    private int lastAdded = Update.UNASSIGNED;

    Numbering(String what, Map<Integer, T> byId, int firstId, BiFunction<T, Integer, T> withId) {
        this(what, byId, firstId, withId, (one, other) -> withId.apply(one, 0).equals(withId.apply(other, 0)));
    }

    /** @param alike whether two values mean the same, whatever their ids */
    Numbering(
            String what, Map<Integer, T> byId, int firstId, BiFunction<T, Integer, T> withId, BiPredicate<T, T> alike) {
        this.what = what;
        this.byId = byId;
        this.firstId = firstId;
        this.withId = withId;
        this.alike = alike;
    }

    static Numbering<Schema> ofSchemas(Map<Integer, Schema> byId) {
        return new Numbering<>(
                "schema", byId, 0, (schema, id) -> new Schema(id, schema.columns(), schema.identifierFieldIds()));
    }

    /** @param named whether the commit relies on the proposed id; if not, an equal value is reused and a taken id avoided */
    void add(int proposed, T value, boolean named) {
        T holder = byId.get(proposed);
        if (proposed >= 0 && (named || (holder != null && alike.test(holder, value)))) {
            if (holder != null && !alike.test(holder, value)) {
                throw new StaleCommitException("the " + what + " id " + proposed + " is taken");
            }
            lastAdded = proposed;
        } else {
            lastAdded = byId.entrySet().stream()
                    .filter(entry -> alike.test(entry.getValue(), value))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElseGet(() -> proposed >= 0 && holder == null ? proposed : nextId());
        }
        byId.putIfAbsent(lastAdded, withId.apply(value, lastAdded));
    }

    int resolve(int id) {
        if (id == Update.LAST_ADDED && lastAdded == Update.UNASSIGNED) {
            throw new InvalidInputException("The id -1 means the last added " + what + ", and the commit added none.");
        }
        int meant = id == Update.LAST_ADDED ? lastAdded : id;
        if (!byId.containsKey(meant)) {
            throw new StaleCommitException("the " + what + " " + meant + " is gone");
        }
        return meant;
    }

    void remove(Set<Integer> ids, int inUse) {
        if (ids.contains(inUse)) {
            throw new InvalidInputException("The " + what + " " + inUse + " is in use, and cannot be removed.");
        }
        byId.keySet().removeAll(ids);
    }

    private int nextId() {
        int highest = byId.keySet().stream().reduce(firstId - 1, Math::max);
        if (highest == Integer.MAX_VALUE) {
            throw new InvalidInputException("No " + what + " id is left. Propose one that is free.");
        }
        return highest + 1;
    }
}
