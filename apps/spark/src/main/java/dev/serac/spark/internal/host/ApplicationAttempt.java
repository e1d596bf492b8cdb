package dev.serac.spark.internal.host;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** YARN by default starts a failed or lost driver again, and a command that had committed would then add its rows twice. */
public final class ApplicationAttempt {
    /** The exit status for a commit whose outcome is unknown. */
    public static final int UNKNOWN_OUTCOME = 4;

    private ApplicationAttempt() {}

    /**
     * Why this attempt must not run its command; empty for the first.
     *
     * @param id null where the cluster manager counts no attempts
     */
    public static Optional<String> refusal(@Nullable String id) {
        return id == null || !id.matches("(appattempt_.*_)?\\d+") || id.matches("(.*_)?0*1")
                ? Optional.empty()
                : Optional.of("error: This is attempt " + id + " of the application, and an earlier one may have"
                        + " committed. Nothing was run. See the first attempt's log and the table, and submit again if"
                        + " need be.");
    }
}
