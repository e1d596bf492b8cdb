package dev.serac.services;

import java.time.Duration;

/**
 * What a {@link FaultyProxy} does to a request.
 *
 * @param forwarded whether the server gets the request
 * @param status with {@link Reply#STATUS}, the status that the client gets in place of the server's, and {@code body} with it
 */
public record Fault(boolean forwarded, Reply reply, int status, String body, Duration delay) {
    /** What the client gets. */
    public enum Reply {
        WHOLE,
        HALF,
        STATUS,
        RESET
    }

    static final Fault NONE = delay(Duration.ZERO);

    /** The server never sees the request, and the client gets this status. */
    public static Fault status(int status) {
        return status(status, "");
    }

    public static Fault status(int status, String body) {
        return new Fault(false, Reply.STATUS, status, body, Duration.ZERO);
    }

    /** The server never sees the request, and the connection is reset. */
    public static Fault reset() {
        return new Fault(false, Reply.RESET, 0, "", Duration.ZERO);
    }

    /** The server carries the request out, and the connection is then reset. */
    public static Fault loseReply() {
        return new Fault(true, Reply.RESET, 0, "", Duration.ZERO);
    }

    /** The server carries the request out, and the client gets this status, as from a gateway that gave up. */
    public static Fault replaceReply(int status) {
        return new Fault(true, Reply.STATUS, status, "", Duration.ZERO);
    }

    /** The connection closes in the middle of the reply's body. */
    public static Fault cutReply() {
        return new Fault(true, Reply.HALF, 0, "", Duration.ZERO);
    }

    /** The request waits before it is forwarded, as on a distant network. */
    public static Fault delay(Duration delay) {
        return new Fault(true, Reply.WHOLE, 0, "", delay);
    }
}
