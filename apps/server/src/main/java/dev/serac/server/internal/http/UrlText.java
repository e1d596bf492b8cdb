package dev.serac.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.server.internal.reply.HttpError;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Text in paths, queries and forms. A plus is a space in paths too, since Apache Iceberg's clients have sent it so. */
public final class UrlText {
    private UrlText() {}

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    static String decode(String raw) {
        String text;
        try {
            text = URLDecoder.decode(raw, UTF_8);
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest(
                    "The request has a % that two hexadecimal digits do not follow. Write it as %25.");
        }
        if (text.indexOf('\0') >= 0 || text.indexOf(0xFFFD) >= 0) {
            throw HttpError.badRequest("The request has a name or value with a NUL, or one that is not UTF-8.");
        }
        return text;
    }

    /** Of a name that is repeated, the first value counts. */
    static Map<String, String> fields(@Nullable String raw) {
        Map<String, String> fields = new HashMap<>();
        if (raw != null) {
            for (String field : raw.split("&")) {
                String[] sides = field.split("=", 2);
                fields.putIfAbsent(decode(sides[0]), sides.length == 2 ? decode(sides[1]) : "");
            }
        }
        return fields;
    }
}
