package dev.serac.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.InvalidInputException;
import dev.serac.internal.ByteSize;
import dev.serac.internal.SeracBuilder;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.sql.DriverPropertyInfo;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a URL and its properties ask for. Equal settings share one warehouse.
 *
 * @param values without {@code schema}, which is each connection's own
 */
public record ConnectionSettings(Path folder, Map<String, String> values) {
    public static final String PREFIX = "jdbc:serac:";
    static final String SCHEMA = "schema";

    private static final List<Map.Entry<String, String>> DESCRIPTIONS = List.of(
            Map.entry("catalog", "The catalog that short names are in. Default: local"),
            Map.entry(SCHEMA, "The namespace that short names are in. Default: default"),
            Map.entry("config", "A configuration file that defines catalogs"),
            Map.entry("read-only", "true refuses every change"),
            Map.entry("memory-limit", "The engine's memory before it spills, such as 2GB"),
            Map.entry("threads", "Default: one for each core"),
            Map.entry("temp-dir", "Where the engine spills"));

    /** The URL's settings win over the properties. */
    static Map<String, String> valuesOf(String url, @Nullable Properties info) {
        Map<String, String> values = new TreeMap<>();
        if (info != null) {
            info.stringPropertyNames().forEach(name -> values.put(name, info.getProperty(name)));
            info.forEach((name, value) -> values.put(name.toString(), value.toString()));
        }
        // Tools send these two whatever the driver, and send empty text for what their user left open.
        values.keySet().removeAll(Set.of("user", "password"));
        values.values().removeIf(String::isEmpty);
        int query = url.indexOf('?');
        for (String pair : query < 0 ? new String[0] : url.substring(query + 1).split("&")) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) {
                values.put(parts[0], decoded(parts[0], parts[1]));
            } else if (!pair.isEmpty()) {
                throw new InvalidInputException("Each setting in the URL needs a value: ?key=value&key=value.");
            }
        }
        return values;
    }

    static Path folderOf(String url) {
        String folder = url.substring(PREFIX.length()).split("\\?", 2)[0];
        if (folder.isEmpty() || folder.contains("://") || folder.startsWith("//") || folder.startsWith("file:")) {
            throw new InvalidInputException(
                    "The URL must name a warehouse folder on this machine, as in " + PREFIX + "/data/warehouse.");
        }
        return Path.of(folder).toAbsolutePath().normalize();
    }

    public static DriverPropertyInfo[] describe(@Nullable Properties info) {
        return DESCRIPTIONS.stream()
                .map(entry -> {
                    DriverPropertyInfo property = new DriverPropertyInfo(
                            entry.getKey(), info == null ? null : info.getProperty(entry.getKey()));
                    property.description = entry.getValue();
                    return property;
                })
                .toArray(DriverPropertyInfo[]::new);
    }

    SeracBuilder builder() {
        SeracBuilder builder = new SeracBuilder(folder);
        values.forEach((key, value) -> {
            switch (key) {
                case "catalog" -> builder.catalog(value);
                case "config" -> builder.configFile(Path.of(value));
                case "read-only" -> builder.readOnly(isReadOnly());
                case "memory-limit" -> builder.memoryLimit(ByteSize.parse(value));
                case "threads" -> builder.threads(Integer.parseInt(matching(key, "\\d{1,6}", "a number")));
                case "temp-dir" -> builder.tempFolder(Path.of(value));
                default -> builder.property(key, value);
            }
        });
        return builder;
    }

    boolean isReadOnly() {
        return values.containsKey("read-only")
                && Boolean.parseBoolean(matching("read-only", "(?i)true|false", "true or false"));
    }

    /** The URL without its settings, which may hold secrets. */
    @Override
    public String toString() {
        return PREFIX + folder;
    }

    private String matching(String key, String pattern, String wanted) {
        String value = values.getOrDefault(key, "");
        if (!value.matches(pattern)) {
            throw new InvalidInputException("The setting " + key + " must be " + wanted + ", not '" + value + "'.");
        }
        return value;
    }

    /** A plus sign stays, since keys and tokens hold them. */
    private static String decoded(String key, String value) {
        try {
            return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesTheValue) {
            throw new InvalidInputException("The setting " + key + " has a broken escape. Write % as %25 in a URL.");
        }
    }
}
