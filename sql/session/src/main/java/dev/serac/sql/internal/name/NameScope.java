package dev.serac.sql.internal.name;

import java.util.List;

/** The catalog and namespace that short names are in. */
public record NameScope(String catalog, List<String> namespace) {
    public static NameScope of(String catalog) {
        return new NameScope(catalog, List.of("default"));
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? catalog : catalog + "." + String.join(".", namespace);
    }
}
