package dev.serac.catalog.rest.internal.wire;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The body of every reply that is no success. */
public record ErrorBody(int code, String type, String message) {
    public static final String NO_SUCH_WAREHOUSE = "NoSuchWarehouseException";
    public static final String NO_SUCH_NAMESPACE = "NoSuchNamespaceException";
    public static final String NO_SUCH_TABLE = "NoSuchTableException";
    public static final String NO_SUCH_VIEW = "NoSuchViewException";
    public static final String NO_SUCH_PLAN = "NoSuchPlanIdException";
    public static final String NO_SUCH_PLAN_TASK = "NoSuchPlanTaskException";
    public static final String ALREADY_EXISTS = "AlreadyExistsException";
    public static final String NAMESPACE_NOT_EMPTY = "NamespaceNotEmptyException";
    public static final String COMMIT_FAILED = "CommitFailedException";

    /** Empty when the reply is not in the spec's form, as that of a proxy is not. */
    public static Optional<ErrorBody> read(byte[] body) {
        try {
            JsonObject json = JsonObject.of(Json.parse(body, "The reply"), "The reply");
            // The spec's view routes have the error without its wrapper.
            JsonObject error = json.has("error") ? json.object("error") : json;
            return Optional.of(new ErrorBody(error.intValue("code"), error.string("type"), error.string("message")));
        } catch (DamagedFileException otherForm) {
            return Optional.empty();
        }
    }

    public Map<String, @Nullable Object> write() {
        return Json.object("error", Json.object("message", message, "type", type, "code", code));
    }
}
