package dev.serac.transfer.internal.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one column's text is to be read.
 *
 * @param dayFirst null when unknown; a date with two readings is then refused
 * @param decimalComma null when unknown; a number with two readings is then refused
 * @param currency the sign that its numbers may carry; empty for none
 * @param missing the cells that stand for NULL
 * @param declared whether the user named the type, so that leading zeros may go and a number may be a date
 */
public record Notation(
        ValueSpelling form,
        @Nullable Boolean dayFirst,
        @Nullable Boolean decimalComma,
        String currency,
        List<String> missing,
        boolean declared) {
    public static final Notation NONE = new Notation(ValueSpelling.OTHER, null, null, "", List.of(), false);
}
