package dev.serac.internal.config;

import dev.serac.catalog.rest.internal.http.RestSettings;
import dev.serac.core.internal.storage.StorageProperties;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.value.Names;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The properties of one catalog, checked, and with references to the environment filled in. No error quotes a secret. */
final class CatalogSettings {
    static final String SQLITE = "jdbc:sqlite:";
    static final String DRIVER_PREFIX = "jdbc.";
    static final String STORED_NAME = "catalog-name";

    private static final String REFERENCE = "${env:";
    /** Those after the first four tune other engines' clients, and change nothing here. */
    private static final List<String> COMMON = List.of(
            "type",
            "catalog-impl",
            "uri",
            "warehouse",
            "clients",
            "cache-enabled",
            "cache.case-sensitive",
            "cache.expiration-interval-ms",
            "metrics-reporter-impl",
            "unique-table-location");

    private static final Map<String, String> REMEDIES = Map.of(
            "hive",
            "Use the Hive Metastore's own REST endpoint (metastore.catalog.servlet.port), or read a table with no catalog: iceberg.`LOCATION`.",
            "hadoop",
            "Read a table with no catalog as iceberg.`FOLDER`, or give it a name with register_table.",
            "glue",
            "Use Glue's REST endpoint: type=rest, uri=https://glue.REGION.amazonaws.com/iceberg, rest.auth.type=sigv4, rest.signing-name=glue.",
            "nessie",
            "Use Nessie's REST endpoint: type=rest, uri=http://HOST:19120/iceberg.",
            "bigquery",
            "Use BigLake's REST endpoint: type=rest, uri=https://biglake.googleapis.com/iceberg/v1/restcatalog, rest.auth.type=google.",
            "snowflake",
            "Use Snowflake's REST endpoint: type=rest, uri=https://ACCOUNT.snowflakecomputing.com/polaris/api/catalog.");

    /** Where a catalog keeps its names. */
    enum Kind {
        SQLITE,
        POSTGRES,
        REST
    }

    private final String name;
    private final Map<String, String> properties = new LinkedHashMap<>();
    private final Kind kind;

    CatalogSettings(String name, Map<String, String> given, Map<String, String> variables) {
        this.name = name;
        given.forEach((key, value) -> properties.put(key, filledIn(key, value, variables)));
        this.kind = findKind();
        properties.keySet().forEach(this::requireKnown);
        if (kind != Kind.REST) {
            refuseEmpty(STORED_NAME);
            refuseEmpty("warehouse");
        }
    }

    String name() {
        return name;
    }

    Kind kind() {
        return kind;
    }

    Map<String, String> properties() {
        return Collections.unmodifiableMap(properties);
    }

    /** Empty when it is not set. */
    String get(String key) {
        return properties.getOrDefault(key, "");
    }

    InvalidInputException wrong(String key, String problem) {
        return new InvalidInputException("The property '" + key + "' of the catalog " + name + " " + problem + ".");
    }

    private String filledIn(String key, String value, Map<String, String> variables) {
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (int start = value.indexOf(REFERENCE); start >= 0; start = value.indexOf(REFERENCE, done)) {
            int end = value.indexOf('}', start);
            if (end < 0) {
                throw wrong(key, "has a reference that does not end. Write ${env:NAME}");
            }
            String variable = value.substring(start + REFERENCE.length(), end);
            if (!variables.containsKey(variable)) {
                throw wrong(key, "needs the environment variable " + variable + ", which is not set");
            }
            result.append(value, done, start).append(variables.get(variable));
            done = end + 1;
        }
        return result.append(value, done, value.length()).toString();
    }

    private Kind findKind() {
        String uri = get("uri");
        String type = get("type").toLowerCase(Locale.ROOT);
        if (type.isEmpty() && properties.containsKey("catalog-impl")) {
            String className = get("catalog-impl");
            type = className
                    .substring(className.lastIndexOf('.') + 1)
                    .toLowerCase(Locale.ROOT)
                    .replaceFirst("(metastore)?catalog$", "");
        } else if (type.isEmpty()) {
            type = uri.startsWith("http") ? "rest" : uri.startsWith("thrift:") ? "hive" : "jdbc";
        }
        if (type.equals("rest")) {
            return Kind.REST;
        }
        if (!type.equals("jdbc")) {
            throw new UnsupportedFeatureException("The catalog " + name + " has the type '" + type
                    + "', and Serac supports 'rest' and 'jdbc'."
                    + (REMEDIES.containsKey(type) ? " " + REMEDIES.get(type) : ""));
        }
        if (!properties.containsKey("uri") || uri.startsWith(SQLITE)) {
            return Kind.SQLITE;
        }
        if (uri.startsWith("jdbc:postgresql:") || uri.startsWith("postgresql:") || uri.startsWith("postgres:")) {
            return Kind.POSTGRES;
        }
        String forms = "jdbc:postgresql://HOST/DATABASE or jdbc:sqlite:FILE";
        if (uri.matches("(?s)jdbc:\\w+:.*")) {
            throw new UnsupportedFeatureException("The catalog " + name + " is in a '" + uri.split(":")[1]
                    + "' database, which Serac does not support. Its 'uri' can be " + forms + ".");
        }
        throw wrong("uri", "must be " + forms + ", or https://HOST/PATH with the type 'rest'");
    }

    /** An empty value would silently be a catalog with no name, or the current folder. */
    private void refuseEmpty(String key) {
        if ("".equals(properties.get(key))) {
            throw wrong(key, "is empty. Give it a value, or leave it out");
        }
    }

    private void requireKnown(String key) {
        List<String> known = Stream.concat(COMMON.stream(), ownKeys().stream()).toList();
        if (StorageProperties.isKnown(key)
                || known.stream()
                        .anyMatch(listed -> listed.endsWith(".") ? key.startsWith(listed) : key.equals(listed))) {
            return;
        }
        // What stands before an equals sign may be the tail of a secret that was broken over two lines.
        boolean isName = key.matches("[a-zA-Z][a-z0-9._-]{0,79}");
        throw new InvalidInputException("The catalog " + name + " has "
                + (isName ? "the unknown property '" + key + "'." : "a property whose key is no name.")
                + (isName
                        ? Names.suggestion(
                                key,
                                Stream.concat(known.stream(), StorageProperties.names().stream())
                                        .toList())
                        : ""));
    }

    /** One that ends in a dot stands for all that start so. */
    private List<String> ownKeys() {
        return kind == Kind.REST
                ? RestSettings.KEYS
                : List.of(STORED_NAME, "jdbc.user", "jdbc.password", DRIVER_PREFIX);
    }
}
