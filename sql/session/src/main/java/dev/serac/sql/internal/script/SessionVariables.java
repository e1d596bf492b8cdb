package dev.serac.sql.internal.script;

import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The variables of DECLARE. Their names may start with {@code session} or {@code system.session}. */
public final class SessionVariables {
    /** @param byDefault worked out anew by each {@code SET VAR name = DEFAULT} */
    record Declared(Expression byDefault, Typed.Literal value) {}

    private final Map<String, Declared> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public Optional<Typed.Literal> find(List<String> name) {
        return keyOf(name).map(declared::get).map(Declared::value);
    }

    Declared require(List<String> name, ErrorCode code) {
        return keyOf(name)
                .map(declared::get)
                .orElseThrow(() -> Names.unknown(code, "variable", String.join(".", name), declared.keySet()));
    }

    void put(List<String> name, Declared variable) {
        declared.put(key(name), variable);
    }

    void remove(List<String> name) {
        declared.remove(key(name));
    }

    /** The same for each spelling of a name. */
    static String key(List<String> name) {
        return keyOf(name)
                .orElseThrow(() -> new InvalidInputException(
                        ErrorCode.UNRESOLVED_VARIABLE,
                        "Variables are in system.session, so '" + String.join(".", name) + "' cannot name one."));
    }

    private static Optional<String> keyOf(List<String> name) {
        String qualifier = String.join(".", name.subList(0, name.size() - 1));
        return Optional.of(name.get(name.size() - 1).toLowerCase(Locale.ROOT))
                .filter(last -> Stream.of("", "session", "system.session").anyMatch(qualifier::equalsIgnoreCase));
    }
}
