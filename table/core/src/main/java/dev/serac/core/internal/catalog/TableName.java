package dev.serac.core.internal.catalog;

import java.util.List;

/** The name of a table or view within its catalog. */
public record TableName(List<String> namespace, String name) {
    public TableName {
        namespace = List.copyOf(namespace);
    }

    public static TableName of(String namespace, String name) {
        return new TableName(List.of(namespace), name);
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : String.join(".", namespace) + "." + name;
    }
}
