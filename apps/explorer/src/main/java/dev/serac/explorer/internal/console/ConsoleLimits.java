package dev.serac.explorer.internal.console;

import java.time.Duration;

/**
 * What one statement may use, and how many there may be.
 *
 * @param rows of a result, beyond which it is cut
 */
public record ConsoleLimits(
        Duration time, long memoryBytes, long spillBytes, int threads, int rows, int atOnce, int atOnceEach) {
    public static final ConsoleLimits STANDARD =
            new ConsoleLimits(Duration.ofMinutes(2), 512L << 20, 4L << 30, 4, 10_000, 4, 2);
}
