package dev.serac.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.storage.Location;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a configuration file. An error gives a line's number and never its text, which may be part of a secret. */
final class ConfigFile {
    private static final String SECTION = "[catalog.";
    private static final String DEFAULT_CATALOG = "default-catalog";
    private static final Pattern MARGINS = Pattern.compile("^\\h+|\\h+$");
    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*)\\1");
    private static final Pattern COMMENT = Pattern.compile("\\h[#;]");

    private final Path file;
    private final Configuration configuration;
    private final Set<String> sections = new HashSet<>();
    private final Set<String> keys = new HashSet<>();
    private @Nullable Map<String, String> section;
    private int lineNumber;

    ConfigFile(Path file, Configuration configuration) {
        this.file = file.toAbsolutePath();
        this.configuration = configuration;
    }

    void read() {
        for (String line : lines()) {
            String text = trimmed(++lineNumber == 1 ? line.replace("\uFEFF", "") : line);
            if (text.startsWith("[")) {
                startSection(text);
            } else if (!text.isEmpty() && !text.startsWith("#") && !text.startsWith(";")) {
                set(text);
            }
        }
        sections.forEach(name -> anchorPaths(configuration.define(name)));
    }

    private void startSection(String text) {
        if (!text.startsWith(SECTION) || !text.endsWith("]") || text.length() == SECTION.length() + 1) {
            throw wrong("must have the form [catalog.NAME]");
        }
        String name = text.substring(SECTION.length(), text.length() - 1);
        if (!sections.add(name)) {
            throw wrong("defines the catalog " + name + " again");
        }
        section = configuration.define(name);
        keys.clear();
    }

    private void set(String text) {
        int equals = text.indexOf('=');
        if (equals < 1) {
            throw wrong("must have the form KEY = VALUE, on one line");
        }
        String key = trimmed(text.substring(0, equals));
        String value = unquoted(trimmed(text.substring(equals + 1)));
        if (!keys.add(key)) {
            throw wrong("sets a key that an earlier line has set");
        }
        if (key.equalsIgnoreCase(DEFAULT_CATALOG) != (section == null)) {
            throw wrong("is out of place: " + DEFAULT_CATALOG
                    + " comes first, and each catalog's properties follow a line [catalog.NAME]");
        }
        if (section == null) {
            configuration.chooseDefault(value, "'" + DEFAULT_CATALOG + "' in " + file);
        } else {
            section.put(key, value);
        }
    }

    private String unquoted(String value) {
        Matcher quoted = QUOTED.matcher(value);
        if (quoted.matches()) {
            return quoted.group(2);
        }
        if (COMMENT.matcher(value).find()) {
            throw wrong("seems to end in a comment. Give that a line of its own, or put the whole value in quotes");
        }
        return value;
    }

    /** Text copied from a web page has no-break spaces, which {@link String#strip} keeps. */
    private static String trimmed(String text) {
        return MARGINS.matcher(text).replaceAll("");
    }

    /** A relative path starts at the file's folder, so that the catalog is the same from anywhere. */
    private void anchorPaths(Map<String, String> properties) {
        String uri = properties.getOrDefault("uri", "");
        if (uri.startsWith(CatalogSettings.SQLITE)) {
            properties.put("uri", CatalogSettings.SQLITE + anchored(uri.substring(CatalogSettings.SQLITE.length())));
        }
        // A REST catalog's warehouse is a name.
        if (properties.getOrDefault("type", "").equals("jdbc")
                || uri.startsWith("jdbc:")
                || uri.startsWith("postgres")
                || (uri.isEmpty() && !properties.containsKey("type"))) {
            properties.computeIfPresent("warehouse", (key, folder) -> anchored(folder));
        }
    }

    private String anchored(String path) {
        return path.isEmpty()
                        || path.startsWith("${")
                        || !Location.parse(path).path().equals(path)
                        || Path.of(path).isAbsolute()
                ? path
                : requireNonNull(file.getParent()).resolve(path).toString();
    }

    private List<String> lines() {
        try {
            return Files.readAllLines(file, UTF_8);
        } catch (NoSuchFileException e) {
            throw new NotFoundException(
                    ErrorCode.PATH_NOT_FOUND, "The configuration file " + file + " does not exist.", e);
        } catch (CharacterCodingException e) {
            throw new InvalidInputException("The configuration file " + file + " is not text in UTF-8.", e);
        } catch (IOException e) {
            throw new StorageException("Cannot read the configuration file " + file + ": " + e + ".", e);
        }
    }

    private InvalidInputException wrong(String problem) {
        return new InvalidInputException("Line " + lineNumber + " of " + file + " " + problem + ".");
    }
}
