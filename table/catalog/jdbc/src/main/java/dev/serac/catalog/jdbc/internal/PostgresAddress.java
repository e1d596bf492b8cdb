package dev.serac.catalog.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.InvalidInputException;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a PostgreSQL database is, apart from how to sign in to it. The driver quotes a URL that it dislikes in errors and
 * logs, so it only ever gets one without secrets.
 */
final class PostgresAddress {
    private static final Pattern FORM = Pattern.compile("(?:jdbc:)?postgres(?:ql)?://(?:([^:/?]*)(?::([^/?]*))?@)?"
            + "((?:(?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d{1,5})?,?)+)(?:/([^/?@;=&]*))?(?:\\?(.*))?");

    private final String url;
    private final Map<String, String> settings = new LinkedHashMap<>();

    /** @param uri a JDBC URL, or one as {@code psql} takes it; what it says wins over the settings, as in the driver */
    PostgresAddress(String uri, Map<String, String> driverSettings) {
        Matcher parts = FORM.matcher(uri);
        if (!parts.matches()) {
            throw malformed();
        }
        url = "jdbc:postgresql://" + parts.group(3) + "/" + (parts.group(4) == null ? "" : parts.group(4));
        settings.putAll(driverSettings);
        if (parts.group(1) != null) {
            settings.put("user", decoded(parts.group(1).replace("+", "%2B")));
        }
        if (parts.group(2) != null) {
            settings.put("password", decoded(parts.group(2).replace("+", "%2B")));
        }
        if (parts.group(5) != null) {
            for (String pair : parts.group(5).split("&")) {
                String[] sides = pair.split("=", 2);
                settings.put(sides[0], sides.length == 1 ? "" : decoded(sides[1]));
            }
        }
    }

    String url() {
        return url;
    }

    Map<String, String> settings() {
        return settings;
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException quotesTheSecret) {
            throw malformed();
        }
    }

    private static InvalidInputException malformed() {
        return new InvalidInputException(
                "The catalog's 'uri' must have the form jdbc:postgresql://HOST:PORT/DATABASE. Give the user and password as 'jdbc.user' and 'jdbc.password'.");
    }
}
