package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;

import dev.serac.dialect.internal.function.Functions;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.value.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts arguments such as {@code collection => x} in their places. Few of Spark's functions take names. */
final class NamedArguments {
    /** @param defaults the text, or NULL, of each parameter after the first */
    private record Signature(List<String> names, List<@Nullable String> defaults) {}

    private NamedArguments() {}

    static List<Expression> inOrder(String function, Expression.FunctionCall call) {
        if (call.arguments().stream().noneMatch(Expression.NamedArgument.class::isInstance)
                || Functions.kindOf(function).isEmpty()) {
            return call.arguments().stream()
                    .map(argument -> argument instanceof Expression.NamedArgument named ? named.value() : argument)
                    .toList();
        }
        Signature signature = signature(function, call.at());
        List<String> names = signature.names;
        Map<Integer, Expression> placed = placed(function, names, call);
        if (!placed.containsKey(0)) {
            throw call.at()
                    .error(
                            ErrorCode.REQUIRED_PARAMETER_NOT_FOUND,
                            function + " needs its parameter '" + names.get(0) + "'.");
        }
        for (int i = 1; i < names.size(); i++) {
            placed.putIfAbsent(i, new Expression.Constant(call.at(), STRING, signature.defaults.get(i - 1)));
        }
        return List.copyOf(placed.values());
    }

    /** The arguments that are given, by the positions of their parameters. */
    static Map<Integer, Expression> placed(String function, List<String> names, Expression.FunctionCall call) {
        Map<Integer, Expression> placed = new TreeMap<>();
        boolean byName = false;
        for (Expression argument : call.arguments()) {
            if (argument instanceof Expression.NamedArgument named) {
                byName = true;
                int place = Names.match(named.name(), names).map(names::indexOf).orElse(-1);
                if (place < 0) {
                    throw named.at()
                            .error(
                                    ErrorCode.UNRECOGNIZED_PARAMETER_NAME,
                                    function + " has no parameter '" + named.name() + "'. It has "
                                            + String.join(", ", names) + ".");
                } else if (placed.put(place, named.value()) != null) {
                    throw named.at()
                            .error(
                                    ErrorCode.DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT,
                                    "The parameter '" + named.name() + "' is given twice.");
                }
            } else if (byName) {
                throw argument.at()
                        .error(
                                ErrorCode.UNEXPECTED_POSITIONAL_ARGUMENT,
                                "Arguments without names must come before those with names.");
            } else {
                placed.put(placed.size(), argument);
            }
        }
        return placed;
    }

    private static Signature signature(String function, Position at) {
        return switch (function.replace("_outer", "")) {
            case "explode", "posexplode" -> new Signature(List.of("collection"), List.of());
            case "inline", "variant_explode" -> new Signature(List.of("input"), List.of());
            case "mask" ->
                new Signature(
                        List.of("str", "upperChar", "lowerChar", "digitChar", "otherChar"),
                        Arrays.asList("X", "x", "n", null));
            default -> throw at.error(ErrorCode.UNRECOGNIZED_PARAMETER_NAME, function + " takes no named arguments.");
        };
    }
}
