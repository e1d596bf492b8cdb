package dev.serac.core.internal.commit;

import dev.serac.core.internal.Environment;
import dev.serac.format.internal.metadata.TableProperties;
import java.time.Duration;
import java.util.Map;

/** The waits between tries of a commit or a statement, within the table's limits. */
public final class Backoff {
    /** Longer waits would starve the writer that has lost most often. */
    private static final int MOST_DOUBLINGS = 4;

    private final Map<String, String> properties;
    private final Environment environment;
    private final long startMs;
    private long tryStartMs;
    private int tries;

    public Backoff(Map<String, String> properties, Environment environment) {
        this.properties = properties;
        this.environment = environment;
        this.startMs = environment.nowMs();
        this.tryStartMs = startMs;
    }

    /**
     * Counts a failed try, and waits a random while unless it was the last. A slow try is followed at once: it spent its time
     * catching up with other writers, and waiting would only leave as much to catch up with again.
     */
    public void pause() {
        tries++;
        if (!isExhausted() && environment.nowMs() - tryStartMs <= TableProperties.COMMIT_MIN_WAIT.in(properties)) {
            long longest = Math.min(
                    TableProperties.COMMIT_MAX_WAIT.in(properties),
                    TableProperties.COMMIT_MIN_WAIT.in(properties) << Math.min(tries / 2, MOST_DOUBLINGS));
            environment.sleeper().accept(Duration.ofMillis(environment.randomLong() % (longest + 1)));
        }
        tryStartMs = environment.nowMs();
    }

    public boolean isExhausted() {
        return tries > TableProperties.COMMIT_RETRIES.in(properties)
                || environment.nowMs() - startMs > TableProperties.COMMIT_TIMEOUT.in(properties);
    }

    public int tries() {
        return tries;
    }
}
