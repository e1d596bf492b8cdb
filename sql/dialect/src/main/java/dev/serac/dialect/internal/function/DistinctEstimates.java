package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.TypeGroup.ANY;

import dev.serac.dialect.internal.function.text.ValueHash;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code approx_count_distinct}, by HyperLogLog on Spark's hash. Spark also subtracts a measured bias from estimates of 2.5 to 5 times the
 * number of registers. That table is not here, so those come out a little higher.
 */
final class DistinctEstimates {
    /** A mark is the number of a register, and in these low bits the rank that a value gives it. */
    private static final int RANK_BITS = 6;

    private static final int MOST_INDEX_BITS = 24;

    private DistinctEstimates() {}

    static Typed resolve(Call call) {
        call.defaults(1, new Typed.Literal(DOUBLE, 0.05)).takes(ANY, DOUBLE).shown("approx_count_distinct({0})");
        double needed =
                call.constant(1) instanceof Double error ? Math.ceil(2 * Math.log(1.106 / error) / Math.log(2)) : 0;
        if (!(needed >= 4 && needed <= MOST_INDEX_BITS)) {
            throw call.mismatch("its relative error must be from 0.0003 to 0.39");
        }
        int bits = (int) needed;
        Typed value = call.type(0) instanceof DataType.Extra ? call.cast(call.get(0), STRING) : call.get(0);
        DataType type = HashFunctions.hashable(call, value.type());
        Typed mark = JavaCalls.of(List.of("register and rank", bits), BIGINT, List.of(value), in -> {
            long hash = ValueHash.XXHASH64.of(type, in.value(0), HashFunctions.SEED);
            int rank = Math.min(Long.numberOfLeadingZeros(hash << bits), Long.SIZE - bits) + 1;
            return ((hash >>> (Long.SIZE - bits)) << RANK_BITS) | rank;
        });
        return JavaCalls.of(
                List.of(call.name(), bits),
                BIGINT,
                List.of(AggregateFunctions.collected(mark, call.options().withDistinct(true))),
                in -> estimate(in.list(0), 1 << bits));
    }

    private static long estimate(List<?> marks, int registers) {
        Map<Long, Long> ranks = new HashMap<>();
        marks.forEach(mark -> ranks.merge((Long) mark >> RANK_BITS, (Long) mark % (1 << RANK_BITS), Math::max));
        double empty = registers - ranks.size();
        double weight = switch (registers) {
            case 16 -> 0.673;
            case 32 -> 0.697;
            case 64 -> 0.709;
            default -> 0.7213 / (1 + 1.079 / registers);
        };
        double harmonic = weight
                * registers
                * registers
                / (empty
                        + ranks.values().stream()
                                .mapToDouble(rank -> Math.scalb(1.0, -rank.intValue()))
                                .sum());
        return Math.round(
                empty > 0 && harmonic <= 2.5 * registers ? registers * Math.log(registers / empty) : harmonic);
    }
}
