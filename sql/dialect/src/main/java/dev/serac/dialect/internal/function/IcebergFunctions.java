package dev.serac.dialect.internal.function;

import dev.serac.dialect.internal.typed.Typed;

/** Partition transforms and shapes. */
final class IcebergFunctions {
    static final String NAMES = "";

    private IcebergFunctions() {}

    static Typed resolve(Call call) {
        throw call.notOfFamily();
    }
}
