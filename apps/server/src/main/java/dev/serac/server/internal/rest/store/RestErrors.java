package dev.serac.server.internal.rest.store;

import dev.serac.catalog.rest.internal.wire.ErrorBody;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.server.internal.reply.HttpError;
import java.util.List;

/** The spec's errors about names. They start with the words that Apache Iceberg's clients expect, and tell of no other name. */
public final class RestErrors {
    private RestErrors() {}

    public static HttpError noNamespace(List<String> namespace) {
        return new HttpError(
                404, ErrorBody.NO_SUCH_NAMESPACE, "Namespace does not exist: " + String.join(".", namespace));
    }

    public static HttpError noTable(TableName name) {
        return new HttpError(404, ErrorBody.NO_SUCH_TABLE, "Table does not exist: " + name);
    }

    public static HttpError noView(TableName name) {
        return new HttpError(404, ErrorBody.NO_SUCH_VIEW, "View does not exist: " + name);
    }

    public static HttpError noFile(TableName name, String location) {
        return new HttpError(
                404,
                "NotFoundException",
                "Failed to open input stream for file: " + location + ". It is the metadata of " + name
                        + "; restore it, or register an earlier one in its place.");
    }

    public static HttpError exists(String message) {
        return new HttpError(409, ErrorBody.ALREADY_EXISTS, message);
    }

    public static HttpError conflict(String message) {
        return new HttpError(409, ErrorBody.COMMIT_FAILED, message);
    }
}
