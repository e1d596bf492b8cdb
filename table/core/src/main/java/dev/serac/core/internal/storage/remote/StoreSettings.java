package dev.serac.core.internal.storage.remote;

import dev.serac.error.InvalidInputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Properties of a store, read by type. An error names the property and never shows its value. */
public record StoreSettings(Map<String, String> values) {
    /** Null where it is missing or empty. */
    public @Nullable String text(String name) {
        String value = values.get(name);
        return value == null || value.isBlank() ? null : value.strip();
    }

    public String text(String name, String standard) {
        String value = text(name);
        return value == null ? standard : value;
    }

    public boolean flag(String name, boolean standard) {
        String value = text(name, String.valueOf(standard));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw invalid(name, "true or false");
        }
        return Boolean.parseBoolean(value);
    }

    public int number(String name, int standard, int least, int most) {
        String value = text(name, String.valueOf(standard));
        if (!value.matches("\\d{1,18}") || Long.parseLong(value) < least || Long.parseLong(value) > most) {
            throw invalid(name, "a whole number from " + least + " to " + most);
        }
        return Integer.parseInt(value);
    }

    public @Nullable URI url(String name) {
        String value = text(name);
        return value == null ? null : url(name, value);
    }

    /** A URL with nothing in it that could be a secret, and no slash at its end. */
    public static URI url(String name, String value) {
        String expected = "a URL such as https://host:9000, with no user, password or query";
        try {
            URI url = new URI(value.replaceAll("/+$", ""));
            if (!("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                    || url.getRawAuthority() == null
                    || url.getRawAuthority().contains("@")
                    || url.getRawQuery() != null) {
                throw invalid(name, expected);
            }
            return url;
        } catch (URISyntaxException e) {
            throw invalid(name, expected);
        }
    }

    /** Those that start with a prefix, by the rest of their names. */
    public Map<String, String> under(String prefix) {
        Map<String, String> found = new TreeMap<>();
        values.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                found.put(name.substring(prefix.length()), value);
            }
        });
        return found;
    }

    public static InvalidInputException invalid(String name, String expected) {
        return new InvalidInputException("The storage property " + name + " must be " + expected + ".");
    }

    @Override
    public String toString() {
        return "Settings" + values.keySet();
    }
}
