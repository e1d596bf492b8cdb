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

    // Written out, since making a record's own delays a first answer.
    @Override
    public boolean equals(Object other) {
        return other instanceof TableName that && name.equals(that.name) && namespace.equals(that.namespace);
    }

    @Override
    public int hashCode() {
        return 31 * namespace.hashCode() + name.hashCode();
    }
}
