package dev.serac.dialect.internal.typed;

import dev.serac.engine.internal.sql.FunctionTrait;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Code that the engine calls for each row, from any thread. Two with the same key do the same. */
public final class JavaFunction {
    private final Object key;
    private final boolean repeatable;
    private final @Nullable FunctionTrait trait;
    private final Function<@Nullable Object[], @Nullable Object> body;

    public JavaFunction(Object key, boolean repeatable, Function<@Nullable Object[], @Nullable Object> body) {
        this(key, repeatable, null, body);
    }

    private JavaFunction(
            Object key,
            boolean repeatable,
            @Nullable FunctionTrait trait,
            Function<@Nullable Object[], @Nullable Object> body) {
        this.trait = trait;
        this.key = key;
        this.repeatable = repeatable;
        this.body = body;
    }

    public @Nullable Object apply(@Nullable Object[] arguments) {
        return body.apply(arguments);
    }

    public JavaFunction with(FunctionTrait known) {
        return new JavaFunction(key, repeatable, known, body);
    }

    public @Nullable FunctionTrait trait() {
        return trait;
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
