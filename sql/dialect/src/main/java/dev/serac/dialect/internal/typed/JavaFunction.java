package dev.serac.dialect.internal.typed;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Code that the engine calls for each row, from any thread. Two with the same key do the same. */
public final class JavaFunction {
    private final Object key;
    private final boolean repeatable;
    private final Function<@Nullable Object[], @Nullable Object> body;

    public JavaFunction(Object key, boolean repeatable, Function<@Nullable Object[], @Nullable Object> body) {
        this.key = key;
        this.repeatable = repeatable;
        this.body = body;
    }

    public @Nullable Object apply(@Nullable Object[] arguments) {
        return body.apply(arguments);
    }

    public boolean isRepeatable() {
        return repeatable;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof JavaFunction function && key.equals(function.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }
}
