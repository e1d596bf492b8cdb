package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.function.Call;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import java.util.Map;

/** What a restricted session may not call. Each call is judged before it is resolved, since that may work out a constant. */
final class RestrictedCalls {
    /** The functions that build one value of any size, which no memory limit counts, and the argument that gives the size. */
    private static final Map<String, Integer> SIZES =
            Map.of("repeat", 1, "lpad", 1, "rpad", 1, "space", 0, "randstr", 0, "array_repeat", 1, "array_insert", 1);

    private static final int LARGE = 10_000;

    private RestrictedCalls() {}

    static void check(Call call, Position at) {
        Integer size = SIZES.get(call.name());
        if (size != null && size < call.size() && !(Math.abs(valueOf(call, size)) < LARGE)) {
            throw at.notAllowed("the function " + call.name() + " with a size that is not a constant below 10,000");
        }
        if (call.name().equals("sequence")
                && call.size() > 1
                && !(Math.abs(valueOf(call, 1) - valueOf(call, 0)) < LARGE)) {
            throw at.notAllowed(
                    "the function sequence unless its ends are constant integers or dates, less than 10,000 apart");
        }
    }

    /** NaN unless it is a constant integer or date. */
    private static double valueOf(Call call, int index) {
        return (call.type(index).isIntegral() || call.type(index) == DataType.Simple.DATE)
                        && call.isConstant(index)
                        && ((Typed.Literal) call.get(index)).value() instanceof Long value
                ? (double) value
                : Double.NaN;
    }
}
