package dev.serac.transfer.internal.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about values.
 *
 * @param nulls the cells that stand for NULL in every column
 * @param zone of timestamps that name none
 * @param round whether a value may lose the digits that its column cannot hold
 */
public record ValueOptions(
        @Nullable Boolean dayFirst,
        @Nullable Boolean decimalComma,
        List<String> nulls,
        @Nullable String zone,
        boolean round) {
    public static final ValueOptions DEFAULT = new ValueOptions(null, null, List.of(), null, false);
}
