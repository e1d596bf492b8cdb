package dev.serac.core.internal.storage.remote;

import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** One failed request. It has no cause, since an SDK's exceptions quote URLs and headers with secrets in them. */
public final class StoreFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        NO_FILE,
        NO_BUCKET,
        EXISTS,
        /** The range starts after the file's end. */
        BEYOND_END,
        /** There are no credentials, or they are wrong, have expired or allow too little. */
        DENIED,
        /** The endpoint or region is not the bucket's. */
        MISDIRECTED,
        /** No connection was made. */
        UNREACHABLE,
        /** Throttling, a fault of the server, or a broken connection. The request may have been carried out. */
        PASSING,
        OTHER
    }

    private final Kind kind;

    public StoreFailure(Kind kind, String detail) {
        super(detail, null, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    /** @param kind what the store's own error code says, or null to go by the status */
    public static StoreFailure ofReply(@Nullable Kind kind, int status, @Nullable String words) {
        return new StoreFailure(
                kind == null ? kindOf(status) : kind,
                "HTTP " + status + (words == null || words.isBlank() ? "" : " " + words));
    }

    /** For a request that got no reply. A failure of our own, such as a catalog's refusal to sign, is given as it is. */
    public static RuntimeException ofClient(Throwable failure) {
        if (Thread.currentThread().isInterrupted()) {
            return new CancelledException();
        }
        Kind kind = Kind.OTHER;
        Throwable telling = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SeracException || cause instanceof StoreFailure) {
                return (RuntimeException) cause;
            }
            if (isWrongPeer(cause)) {
                return new StoreFailure(Kind.MISDIRECTED, "TLS failed: " + cause.getMessage());
            }
            if (kind != Kind.UNREACHABLE && (cause instanceof IOException || cause instanceof TimeoutException)) {
                kind = neverConnected(cause) ? Kind.UNREACHABLE : Kind.PASSING;
                telling = cause;
            }
        }
        String message = telling.getMessage();
        return new StoreFailure(kind, telling.getClass().getSimpleName() + (message == null ? "" : ": " + message));
    }

    /** It has a certificate that is not trusted or is another's, or does not speak TLS. No retry mends that. */
    private static boolean isWrongPeer(Throwable cause) {
        return cause instanceof GeneralSecurityException
                || cause instanceof SSLPeerUnverifiedException
                || (cause instanceof SSLException
                        && String.valueOf(cause.getMessage()).contains("recognized SSL message"));
    }

    private static boolean neverConnected(Throwable cause) {
        return cause instanceof ConnectException
                || cause instanceof UnknownHostException
                || cause instanceof NoRouteToHostException
                || cause.getClass().getSimpleName().contains("ConnectTimeout")
                || String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT).contains("connect timed out");
    }

    private static Kind kindOf(int status) {
        return switch (status) {
            case 301, 307 -> Kind.MISDIRECTED;
            case 401, 403 -> Kind.DENIED;
            case 404 -> Kind.NO_FILE;
            case 412 -> Kind.EXISTS;
            case 416 -> Kind.BEYOND_END;
            case 408, 429, 500, 502, 503, 504 -> Kind.PASSING;
            default -> Kind.OTHER;
        };
    }
}
