package dev.serac.catalog.rest.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.catalog.rest.internal.wire.ErrorBody;
import dev.serac.core.internal.catalog.Forbidden;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.Optional;

/** A server's last answer to a request, and what it means to the user. */
public final class RestResponse {
    private final Transport transport;
    private final Request request;
    private final HttpResponse<byte[]> response;
    private final String signInSettings;
    private final boolean inDoubt;

    RestResponse(
            Transport transport,
            Request request,
            HttpResponse<byte[]> response,
            String signInSettings,
            boolean inDoubt) {
        this.transport = transport;
        this.request = request;
        this.response = response;
        this.signInSettings = signInSettings;
        this.inDoubt = inDoubt;
    }

    public int status() {
        return response.statusCode() == 200 && isUnknownOperation() ? 501 : response.statusCode();
    }

    public boolean isSuccess() {
        return status() / 100 == 2;
    }

    /** Whether this try or an earlier one may have made its change, whatever the status says. */
    public boolean isInDoubt() {
        return inDoubt;
    }

    public Optional<String> header(String name) {
        return response.headers().firstValue(name);
    }

    /** The spec's name of the error; empty when the reply is in another form. */
    public String errorType() {
        return error().map(ErrorBody::type).orElse("");
    }

    /** AWS answers a route that it lacks with the status 200, and says so in the body. */
    private boolean isUnknownOperation() {
        return response.body().length < 200
                && new String(response.body(), UTF_8).matches("(?s).*(__type|<).*UnknownOperationException.*");
    }

    public RestResponse requireSuccess() {
        if (!isSuccess()) {
            throw failure();
        }
        return this;
    }

    /** The body of a success. */
    public JsonObject json() {
        requireSuccess();
        return anyJson()
                .orElseThrow(() -> new StorageException(
                        transport.serverOf(request) + " answered " + request
                                + " with something other than JSON. Check the catalog's 'uri'.",
                        null));
    }

    /** No parser's complaint is passed on, since it quotes the body. */
    public Optional<JsonObject> anyJson() {
        try {
            String source = "The reply of " + transport.serverOf(request) + " to " + request;
            return Optional.of(JsonObject.of(Json.parse(body(), source), source));
        } catch (DamagedFileException otherForm) {
            return Optional.empty();
        }
    }

    /** Who answered what, as a sentence without its full stop. */
    public String summary() {
        return summary(error().map(ErrorBody::message)
                .or(() -> anyJson().map(json -> json.raw("message")).map(String::valueOf))
                .orElse(""));
    }

    /** @param words the server's own */
    public String summary(String words) {
        return transport.serverOf(request) + " answered " + status()
                + (words.isBlank() ? " to " + request : ": " + transport.quotable(words, request));
    }

    public SeracException failure() {
        if (inDoubt) {
            return new CommitUnknownException(summary() + ". It may have made the change all the same.", null);
        }
        String said = summary() + ".";
        if (errorType().equals(ErrorBody.NAMESPACE_NOT_EMPTY)) {
            return new InvalidInputException(
                    ErrorCode.SCHEMA_NOT_EMPTY, said + " Drop what is in the namespace first.");
        }
        if (errorType().equals(ErrorBody.NO_SUCH_NAMESPACE) && request.method().equals("POST")) {
            return new NotFoundException(ErrorCode.SCHEMA_NOT_FOUND, said + " Make it first, with CREATE NAMESPACE.");
        }
        return switch (status()) {
            case 400, 413, 414, 422 -> new InvalidInputException(said);
            case 401, 419 ->
                new StorageException(
                        ErrorCode.ACCESS_DENIED, said + " Check the catalog's " + signInSettings + ".", null);
            case 403 ->
                new StorageException(
                        ErrorCode.ACCESS_DENIED,
                        said + " Check the catalog's " + signInSettings + ", and what that identity is granted.",
                        new Forbidden());
            case 404 ->
                new NotFoundException(codeOfAbsence(), said + (error().isEmpty() ? " Check the catalog's 'uri'." : ""));
            case 405, 406, 501 -> new UnsupportedFeatureException(said + " It does not support this.");
            case 409 ->
                errorType().equals(ErrorBody.COMMIT_FAILED)
                        ? new CommitConflictException(said + " Nothing was changed; run it again.")
                        : new AlreadyExistsException(codeOfTakenName(), said);
            case 301, 302, 303, 307, 308 ->
                new StorageException(
                        said
                                + " Serac follows no redirect, so that credentials go nowhere else. Check the catalog's 'uri'.",
                        null);
            default -> new StorageException(said + " Try again later.", null);
        };
    }

    private Optional<ErrorBody> error() {
        try {
            return ErrorBody.read(body());
        } catch (DamagedFileException brokenGzip) {
            return Optional.empty();
        }
    }

    private byte[] body() {
        return Compression.gunzipIfNeeded(response.body(), "The reply");
    }

    private ErrorCode codeOfAbsence() {
        return switch (errorType()) {
            case ErrorBody.NO_SUCH_TABLE -> ErrorCode.TABLE_OR_VIEW_NOT_FOUND;
            case ErrorBody.NO_SUCH_VIEW -> ErrorCode.VIEW_NOT_FOUND;
            case ErrorBody.NO_SUCH_NAMESPACE -> ErrorCode.SCHEMA_NOT_FOUND;
            case ErrorBody.NO_SUCH_WAREHOUSE -> ErrorCode.CATALOG_NOT_FOUND;
            default -> ErrorCode.OBJECT_NOT_FOUND;
        };
    }

    /** The spec has one type for all of these, so the endpoint tells them apart. */
    private ErrorCode codeOfTakenName() {
        String path = request.uri().getRawPath();
        if (path.endsWith("/namespaces")) {
            return ErrorCode.SCHEMA_ALREADY_EXISTS;
        }
        return path.endsWith("/views") || path.endsWith("/views/rename")
                ? ErrorCode.VIEW_ALREADY_EXISTS
                : ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS;
    }
}
