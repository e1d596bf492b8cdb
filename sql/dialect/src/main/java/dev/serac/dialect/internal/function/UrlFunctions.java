package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.dialect.internal.function.text.Regexes;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** Functions on URLs. */
final class UrlFunctions {
    static final String NAMES = "url_encode url_decode try_url_decode parse_url try_parse_url";

    private UrlFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "url_encode" -> call.takes(STRING).java(STRING, in -> URLEncoder.encode(in.text(0), UTF_8));
            case "url_decode", "try_url_decode" -> call.takes(STRING).javaOrTry(STRING, in -> decoded(in.text(0)));
            case "parse_url", "try_parse_url" -> {
                Regexes keys = call.newRegexes();
                yield call.takesUpTo(2, STRING, STRING, STRING)
                        .javaOrTry(STRING, in -> in.size() == 2 ? part(in.text(0), in.text(1)) : parameter(in, keys));
            }
            default -> throw call.notOfFamily();
        };
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    ErrorCode.CANNOT_DECODE_URL,
                    "Cannot decode '" + text + "', since two hex digits must follow each %.",
                    e);
        }
    }

    /** The key is a regular expression. */
    private static @Nullable String parameter(Arguments in, Regexes keys) {
        String query = in.text(1).equals("QUERY") ? part(in.text(0), "QUERY") : null;
        if (query == null) {
            return null;
        }
        var found = keys.matcher(query, "(&|^)" + in.text(2) + "=([^&]*)");
        return found.find() ? found.group(2) : null;
    }

    private static @Nullable String part(String text, String part) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_URL,
                    "'" + text + "' is no URL: " + e.getReason() + ". try_parse_url gives NULL for such text.",
                    e);
        }
        return switch (part) {
            case "PROTOCOL" -> url.getScheme();
            case "AUTHORITY" -> url.getRawAuthority();
            case "USERINFO" -> url.getRawUserInfo();
            case "HOST" -> url.getHost();
            case "PATH" -> url.getRawPath();
            case "QUERY" -> url.getRawQuery();
            case "FILE" -> url.getRawQuery() == null ? url.getRawPath() : url.getRawPath() + "?" + url.getRawQuery();
            case "REF" -> url.getRawFragment();
            default -> null;
        };
    }
}
