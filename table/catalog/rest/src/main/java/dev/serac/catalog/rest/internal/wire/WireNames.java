package dev.serac.catalog.rest.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Namespaces and the names of tables and views, in JSON and in paths. */
public final class WireNames {
    /** Between the levels of a namespace, encoded, unless the server's {@code namespace-separator} says otherwise. */
    public static final String SEPARATOR = "%1F";

    private WireNames() {}

    public static Map<String, @Nullable Object> write(TableName name) {
        return Json.object("namespace", name.namespace(), "name", name.name());
    }

    public static TableName read(JsonObject identifier) {
        return new TableName(identifier.strings("namespace"), identifier.string("name"));
    }

    /** For a path segment or a query's value. Servers differ on a plus sign, so none is left; nor is a segment of dots. */
    public static String encode(String text) {
        String encoded = URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
        return encoded.equals(".") || encoded.equals("..") ? encoded.replace(".", "%2E") : encoded;
    }

    public static String encode(List<String> namespace, String separator) {
        return namespace.stream().map(WireNames::encode).collect(Collectors.joining(separator));
    }

    /** A plus sign is a space, as Apache Iceberg's client means it. */
    public static String decode(String segment) {
        try {
            return URLDecoder.decode(segment, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("The path has a broken percent escape. Write a percent sign as %25.", e);
        }
    }

    /** The levels of a namespace that is decoded already. The empty text is the root. */
    public static List<String> levels(String namespace) {
        return namespace.isEmpty() ? List.of() : List.of(namespace.split("\u001f", -1));
    }
}
