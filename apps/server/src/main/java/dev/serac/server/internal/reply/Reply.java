package dev.serac.server.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.format.internal.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** The answer to a request. Immutable, so one can be kept and sent again. */
public final class Reply {
    public static final String JSON = "application/json";

    private final int status;
    private final Map<String, String> headers;
    private final byte[] bytes;

    private Reply(int status, Map<String, String> headers, byte[] bytes) {
        this.status = status;
        this.headers = headers;
        this.bytes = bytes;
    }

    /** A tree as {@link Json#write} takes it. */
    public static Reply json(Object tree) {
        return bytes(JSON, Json.write(tree).getBytes(UTF_8));
    }

    /** The array must not change afterwards. */
    public static Reply bytes(String contentType, byte[] content) {
        return new Reply(200, Map.of("Content-Type", contentType), content);
    }

    public static Reply empty(int status) {
        return new Reply(status, Map.of(), new byte[0]);
    }

    public Reply withStatus(int other) {
        return new Reply(other, headers, bytes);
    }

    public Reply withHeader(String name, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(name, value);
        return new Reply(status, more, bytes);
    }

    public int status() {
        return status;
    }

    public Map<String, String> headers() {
        return headers;
    }

    /** The caller must not change it. */
    public byte[] content() {
        return bytes;
    }
}
