package dev.serac.internal.config;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.value.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The catalogs that a file and the environment define. The environment wins. No catalog's properties are judged here. */
public final class Configuration {
    public static final String EMBEDDED_NAME = "local";

    private static final String FILE_VARIABLE = "SERAC_CONFIG";
    private static final String DEFAULT_VARIABLE = "SERAC_DEFAULT_CATALOG";
    private static final String CATALOG_VARIABLE = "SERAC_CATALOG__";

    private final Map<String, Map<String, String>> catalogs = new LinkedHashMap<>();
    private final Map<String, String> variables;
    private final @Nullable Path file;
    private String defaultName = EMBEDDED_NAME;
    private String defaultOrigin = "";

    /**
     * @param file null for none or, with {@code fromEnvironment}, for the user's own
     * @param variables the environment's, to which a value may refer in any case
     */
    public Configuration(@Nullable Path file, boolean fromEnvironment, Map<String, String> variables) {
        this.variables = variables;
        this.file = file == null && fromEnvironment ? usersFile().orElse(null) : file;
        if (this.file != null) {
            new ConfigFile(this.file, this).read();
        }
        if (fromEnvironment) {
            new TreeMap<>(variables).forEach(this::readVariable);
        }
    }

    /** A default that nothing defines would silently be an empty catalog. */
    public String defaultName() {
        return defaultName.equals(EMBEDDED_NAME)
                ? defaultName
                : Names.match(defaultName, names())
                        .orElseThrow(() -> new NotFoundException(
                                ErrorCode.CATALOG_NOT_FOUND,
                                defaultOrigin + " names the catalog '" + defaultName + "', which is not defined."
                                        + Names.suggestion(defaultName, names())));
    }

    Optional<Path> file() {
        return Optional.ofNullable(file);
    }

    Set<String> names() {
        return catalogs.keySet();
    }

    /** @param overrides win over what is defined */
    CatalogSettings settings(String name, Map<String, String> overrides) {
        Map<String, String> properties = new LinkedHashMap<>(catalogs.getOrDefault(name, Map.of()));
        properties.putAll(overrides);
        return new CatalogSettings(name, properties, variables);
    }

    /** The properties of a catalog, to add to. */
    Map<String, String> define(String name) {
        return catalogs.computeIfAbsent(name, key -> new LinkedHashMap<>());
    }

    void chooseDefault(String name, String origin) {
        defaultName = name;
        defaultOrigin = origin;
    }

    /** Never one in the current folder: a stranger's file could send the environment's secrets anywhere. */
    private Optional<Path> usersFile() {
        return variable(FILE_VARIABLE)
                .map(Path::of)
                .or(() -> variable("XDG_CONFIG_HOME")
                        .map(Path::of)
                        .or(() -> variable("HOME")
                                .or(() -> variable("USERPROFILE"))
                                .map(home -> Path.of(home, ".config")))
                        .map(folder -> folder.resolve("serac").resolve("config.ini"))
                        .filter(Files::exists));
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
    }

    private void readVariable(String variable, String value) {
        if (variable.equals(DEFAULT_VARIABLE) && !value.isEmpty()) {
            chooseDefault(value, DEFAULT_VARIABLE);
        } else if (variable.startsWith(CATALOG_VARIABLE)) {
            String[] parts = variable.substring(CATALOG_VARIABLE.length())
                    .toLowerCase(Locale.ROOT)
                    .split("__", 2);
            if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
                throw new InvalidInputException(
                        "The variable " + variable + " must have the form " + CATALOG_VARIABLE + "NAME__KEY.");
            }
            String name = names().stream()
                    .filter(defined -> defined.replace('-', '_').equalsIgnoreCase(parts[0]))
                    .findFirst()
                    .orElse(parts[0]);
            String key = parts[1].replace("__", ".").replace('_', '-');
            Map<String, String> properties = define(name);
            // A variable cannot spell the capitals of a key such as jdbc.currentSchema.
            properties.put(
                    properties.keySet().stream()
                            .filter(key::equalsIgnoreCase)
                            .findFirst()
                            .orElse(key),
                    value);
        }
    }
}
