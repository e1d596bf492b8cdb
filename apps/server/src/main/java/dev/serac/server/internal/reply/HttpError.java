package dev.serac.server.internal.reply;

import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.StaleCommitException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure with its status and its {@code type} in the error body of the REST spec. */
public final class HttpError extends RuntimeException {
    /** What a request's body is called where it is parsed, so that damage to it is known as the client's. */
    public static final String REQUEST_BODY = "The request body";

    private static final long serialVersionUID = 1L;

    private final int status;
    private final String type;
    private final @Nullable ErrorCode condition;
    private final boolean mayRepeat;

    public HttpError(int status, String type, String message) {
        this(status, type, message, null);
    }

    public HttpError(int status, String type, String message, @Nullable ErrorCode condition) {
        this(status, type, message, condition, status == 429);
    }

    private HttpError(int status, String type, String message, @Nullable ErrorCode condition, boolean mayRepeat) {
        super(message);
        this.mayRepeat = mayRepeat;
        this.status = status;
        this.type = type;
        this.condition = condition;
    }

    public static HttpError badRequest(String message) {
        return new HttpError(400, "BadRequestException", message, ErrorCode.INVALID_INPUT);
    }

    public static HttpError notSignedIn(String message) {
        return new HttpError(401, "NotAuthorizedException", message, ErrorCode.ACCESS_DENIED);
    }

    public static HttpError forbidden(String message) {
        return new HttpError(403, "ForbiddenException", message, ErrorCode.ACCESS_DENIED);
    }

    public static HttpError unavailable(String message) {
        return new HttpError(503, "ServiceUnavailableException", message);
    }

    /** For a request that was not started, and so is safe to send again. */
    public static HttpError busy(String message) {
        return new HttpError(503, "ServiceUnavailableException", message, null, true);
    }

    /** What a failure means to the client; empty for a fault of ours. */
    public static Optional<HttpError> of(Throwable failure) {
        if (failure instanceof DamagedFileException damage && damage.location().equals(REQUEST_BODY)) {
            return Optional.of(badRequest("Malformed request body: " + damage.problem() + "."));
        }
        return ofKind(failure)
                .map(error -> failure instanceof SeracException ours
                        ? new HttpError(error.status, error.type, String.valueOf(error.getMessage()), ours.code())
                        : error);
    }

    private static Optional<HttpError> ofKind(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof HttpError error) {
            return Optional.of(error);
        } else if (failure instanceof LocationRefusedException) {
            return Optional.of(forbidden(message));
        } else if (failure instanceof InvalidInputException) {
            return Optional.of(badRequest(message));
        } else if (failure instanceof DamagedFileException) {
            return Optional.of(new HttpError(422, "DamagedFileException", message));
        } else if (failure instanceof NotFoundException) {
            return Optional.of(new HttpError(404, "NotFoundException", message));
        } else if (failure instanceof UnsupportedFeatureException) {
            return Optional.of(new HttpError(406, "UnsupportedOperationException", message));
        } else if (failure instanceof AlreadyExistsException) {
            return Optional.of(new HttpError(409, "AlreadyExistsException", message));
        } else if (failure instanceof StaleCommitException || failure instanceof CommitConflictException) {
            return Optional.of(new HttpError(409, "CommitFailedException", message));
        } else if (failure instanceof CommitUnknownException) {
            return Optional.of(new HttpError(500, "CommitStateUnknownException", message));
        } else if (failure instanceof StorageException || failure instanceof CancelledException) {
            return Optional.of(unavailable(message));
        }
        return Optional.empty();
    }

    public int status() {
        return status;
    }

    public String type() {
        return type;
    }

    public Reply reply() {
        Map<String, @Nullable Object> error = Json.object("message", getMessage(), "type", type, "code", status);
        // The spec has taken the name "code" for the status.
        if (condition != null) {
            error.put("condition", condition.name());
        }
        Reply reply = Reply.json(Json.object("error", error)).withStatus(status);
        if (mayRepeat) {
            return reply.withHeader("Retry-After", "1");
        }
        return status == 401 ? reply.withHeader("WWW-Authenticate", "Bearer realm=\"serac\"") : reply;
    }
}
