package dev.serac.server.internal.http;

import dev.serac.server.internal.reply.HttpError;
import java.util.HashMap;
import java.util.Map;

/** The heap that request bodies may take. A caller with several gets half at most, so it cannot shut out the rest. Thread-safe. */
final class BodyBudget {
    private final long total;
    private final Map<String, Long> byCaller = new HashMap<>();
    private long used;

    BodyBudget(long total) {
        this.total = total;
    }

    /** One request's part. One thread at a time uses it. */
    final class Lease {
        private final String caller;
        private long held;

        Lease(String caller) {
            this.caller = caller;
        }

        /** Holds so many bytes from now on, or throws an {@link HttpError}. */
        void resize(long bytes) {
            if (bytes != held) {
                change(caller, held, bytes);
                held = bytes;
            }
        }
    }

    private synchronized void change(String caller, long from, long to) {
        long others = byCaller.getOrDefault(caller, 0L) - from;
        if (to > total) {
            throw new HttpError(
                    413,
                    "BadRequestException",
                    "The request body has more values than this server has memory for. Send less at once, or give the"
                            + " server a larger heap.");
        }
        if (to > from && others > 0 && others + to > total / 2) {
            throw new HttpError(
                    429,
                    "TooManyRequestsException",
                    caller + " has too many large requests under way. Nothing was changed. Send this one again later.");
        }
        if (used - from + to > total) {
            throw HttpError.busy("The server has too many large requests under way. Nothing was changed. Send this one"
                    + " again later.");
        }
        used += to - from;
        if (others + to == 0) {
            byCaller.remove(caller);
        } else {
            byCaller.put(caller, others + to);
        }
    }
}
