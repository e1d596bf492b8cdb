package dev.serac.server.internal.http;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.server.internal.reply.HttpError;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses bodies within the server's limits. */
public final class RequestBody {
    public static final int MAX_BYTES = 8 << 20;
    /** For callers who have not signed in. */
    public static final int MAX_PUBLIC_BYTES = 64 << 10;

    public static final int MAX_DEPTH = 200;

    /** Beyond any double. Writing out a number such as 1e999999999 would take gigabytes. */
    private static final int MAX_EXPONENT = 1000;

    /** The bytes, the parser's characters and the strings made of them. */
    private static final int TEXT_COPIES = 5;

    private static final int VALUE_BYTES = 64;

    private RequestBody() {}

    /**
     * About the most heap that a body takes with its parsed form, which may be fifty times its size. It is 0 for what is too
     * little to count.
     */
    static long chargeFor(byte[] body) {
        long heap = (long) TEXT_COPIES * body.length;
        for (byte b : body) {
            heap += b == '{' || b == '[' ? 2 * VALUE_BYTES : b == ',' || b == ':' ? VALUE_BYTES : 0;
        }
        return heap > TEXT_COPIES * HttpLimits.SMALL_BYTES ? heap : 0;
    }

    public static JsonObject parse(byte[] bytes) {
        try {
            Object tree = Json.parse(bytes, HttpError.REQUEST_BODY);
            checkShape(tree, 1);
            return JsonObject.of(tree, HttpError.REQUEST_BODY);
        } catch (DamagedFileException e) {
            throw e.getCause() instanceof StreamConstraintsException ? beyondLimits() : e;
        } catch (NumberFormatException e) {
            throw beyondLimits();
        }
    }

    private static void checkShape(@Nullable Object tree, int depth) {
        Collection<?> children =
                tree instanceof Map<?, ?> object ? object.values() : tree instanceof Collection<?> array ? array : null;
        if (children == null) {
            if (tree instanceof BigDecimal number && Math.abs((long) number.scale()) > MAX_EXPONENT) {
                throw beyondLimits();
            }
        } else if (depth > MAX_DEPTH) {
            throw beyondLimits();
        } else {
            children.forEach(child -> checkShape(child, depth + 1));
        }
    }

    private static HttpError beyondLimits() {
        return HttpError.badRequest("The request body is nested more than " + MAX_DEPTH
                + " levels deep, or has a number or field name of absurd length.");
    }
}
