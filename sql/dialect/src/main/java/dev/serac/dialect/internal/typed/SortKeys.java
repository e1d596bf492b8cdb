package dev.serac.dialect.internal.typed;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;

import dev.serac.dialect.internal.type.DataType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Values that DuckDB orders as Spark orders the given ones. */
public final class SortKeys {
    private SortKeys() {}

    /** Within a nested value, NULL comes first in Spark and last in DuckDB. So each part gets a flag before it. */
    public static Typed of(Typed value) {
        UnaryOperator<Typed> flagged = part ->
                Structs.of(List.of("present", "value"), List.of(Typed.sql(BOOLEAN, "{0} IS NOT NULL", part), of(part)));
        if (value.type() instanceof DataType.Struct struct) {
            return Lambdas.let(value, whole -> {
                Typed key = Structs.of(
                        struct.names(),
                        Structs.members(whole).stream().map(flagged).toList());
                return Typed.sql(key.type(), "CASE WHEN {0} IS NOT NULL THEN {1} END", whole, key);
            });
        }
        return value.type().isNested() ? Lambdas.transform(value, flagged) : value;
    }

    /** The same value with the entries of each map in order, so that maps with the same entries are equal. */
    public static Typed withEntriesSorted(Typed value) {
        DataType type = value.type();
        if (!type.contains(DataType.MapOf.class::isInstance)) {
            return value;
        } else if (type instanceof DataType.MapOf map) {
            return Typed.sql(
                    type,
                    "map_from_entries(list_sort({0}))",
                    withEntriesSorted(Typed.sql(map.entries(), "map_entries({0})", value)));
        } else if (type instanceof DataType.ArrayOf) {
            return Lambdas.transform(value, SortKeys::withEntriesSorted);
        }
        return Lambdas.let(
                value,
                whole -> Typed.sql(
                        type,
                        "CASE WHEN {0} IS NOT NULL THEN {1} END",
                        whole,
                        Structs.of(
                                type,
                                Structs.members(whole).stream()
                                        .map(SortKeys::withEntriesSorted)
                                        .toList())));
    }
}
