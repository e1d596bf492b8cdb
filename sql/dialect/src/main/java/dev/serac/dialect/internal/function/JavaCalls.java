package dev.serac.dialect.internal.function;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.JavaFunction;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.sql.FunctionTrait;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.value.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Expressions that Java evaluates: at once when the arguments are literals, and otherwise for each row. */
public final class JavaCalls {
    /** It may give any {@code Number} for an integer or a floating type, and {@code byte[]} for bytes. It fails with an {@link InvalidInputException}. */
    public interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    private JavaCalls() {}

    /**
     * Gives NULL when an argument is NULL.
     *
     * @param key with the types, it tells this body from all that do something else
     */
    public static Typed of(Object key, DataType type, List<Typed> arguments, Body body) {
        return takingNulls(key, type, arguments, values -> {
            for (int i = 0; i < values.size(); i++) {
                if (values.get(i) == null) {
                    return null;
                }
            }
            return body.apply(values);
        });
    }

    public static Typed takingNulls(Object key, DataType type, List<Typed> arguments, Body body) {
        @Nullable
        Object[] literals = arguments.stream()
                .map(argument -> argument instanceof Typed.Literal literal ? literal.value() : null)
                .toArray();
        List<Integer> varying = IntStream.range(0, literals.length)
                .filter(i -> !(arguments.get(i) instanceof Typed.Literal))
                .boxed()
                .toList();
        if (varying.isEmpty()) {
            try {
                return new Typed.Literal(type, applied(body, type, literals));
            } catch (InvalidInputException failure) {
                // It is an error only if a row gets to it.
                return Failures.raise(type, failure.code(), String.valueOf(failure.getMessage()));
            }
        }
        List<DataType> types = arguments.stream().map(Typed::type).toList();
        JavaFunction function =
                new JavaFunction(List.of(key, type, types, varying, Arrays.asList(literals)), true, carried -> {
                    @Nullable Object[] values = literals.clone();
                    for (int i = 0; i < carried.length; i++) {
                        values[varying.get(i)] = CarriedValues.read(types.get(varying.get(i)), carried[i]);
                    }
                    return CarriedValues.write(type, applied(body, type, values));
                });
        return CarriedValues.unpacked(
                type,
                new Typed.JavaCall(
                        CarriedValues.carrierOf(type),
                        function,
                        varying.stream()
                                .map(i -> CarriedValues.packed(arguments.get(i)))
                                .toList()));
    }

    /**
     * Tells the engine more of a function, so that filters on it prune.
     *
     * @param result of {@link #of}, for arguments that are literals but for one
     */
    public static Typed withTrait(Typed result, FunctionTrait trait) {
        return result.replace(part -> part instanceof Typed.JavaCall call
                ? new Typed.JavaCall(call.type(), call.function().with(trait), call.children())
                : null);
    }

    /** Only a failure of one kind gets through the engine with its code, and waits until a row gets to it. */
    private static @Nullable Object applied(Body body, DataType type, @Nullable Object[] values) {
        try {
            return normalised(type, body.apply(new Arguments(values)));
        } catch (UnsupportedFeatureException refusal) {
            throw new InvalidInputException(refusal.code(), String.valueOf(refusal.getMessage()));
        } catch (OutOfMemoryError | StackOverflowError tooLarge) {
            throw new InvalidInputException(
                    ErrorCode.UNABLE_TO_ACQUIRE_MEMORY,
                    "A function ran out of memory or of stack. Give it a smaller size, a shorter text or a simpler pattern.");
        }
    }

    private static @Nullable Object normalised(DataType type, @Nullable Object value) {
        if (value instanceof Number number && !(type instanceof DataType.Decimal)) {
            return type.isFloating() ? (Object) number.doubleValue() : (Object) number.longValue();
        } else if (value instanceof List<?> items && type.isNested()) {
            List<@Nullable Object> parts = new ArrayList<>();
            for (Object item : items) {
                parts.add(normalised(CarriedValues.partOf(type, parts.size()), item));
            }
            return parts;
        }
        return value instanceof byte[] bytes ? Bytes.wrap(bytes) : value;
    }
}
