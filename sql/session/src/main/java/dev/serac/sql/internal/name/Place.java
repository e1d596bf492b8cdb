package dev.serac.sql.internal.name;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Storage;
import java.util.List;
import java.util.stream.Stream;

/** Where a table or view is, or would be. */
public record Place(Catalog catalog, TableName name) {
    public List<String> parts() {
        return Stream.of(List.of(catalog.name()), name.namespace(), List.of(name.name()))
                .flatMap(List::stream)
                .toList();
    }

    public Storage storage() {
        return catalog.storageOf(name);
    }

    @Override
    public String toString() {
        return catalog.name() + "." + name;
    }

    // Written out, since making a record's own delays a first answer.
    @Override
    public boolean equals(Object other) {
        return other instanceof Place that && catalog.equals(that.catalog) && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
