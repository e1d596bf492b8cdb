package dev.serac.internal;

import dev.serac.error.InvalidInputException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Bytes, or a number with a unit that counts in 1024s. */
public final class ByteSize {
    private ByteSize() {}

    public static long parse(String text) {
        Matcher size = Pattern.compile("(\\d+(?:\\.\\d+)?) ?([KMGT]?)I?B?").matcher(text.toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw new InvalidInputException("'" + text + "' is no size such as 512MB or 2GB");
        }
        return (long) (Double.parseDouble(size.group(1))
                * Math.pow(1024, size.group(2).isEmpty() ? 0 : "KMGT".indexOf(size.group(2)) + 1));
    }
}
