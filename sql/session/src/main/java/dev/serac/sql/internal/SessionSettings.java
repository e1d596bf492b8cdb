package dev.serac.sql.internal;

import dev.serac.dialect.internal.analyse.AnalysisContext.RecursionLimits;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.metadata.Property;
import dev.serac.format.internal.value.Names;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What SET changes. Settings that Spark has too go by its names. */
public final class SessionSettings {
    public static final Property<String> WAP_ID = Property.text("spark.wap.id");
    public static final Property<String> WAP_BRANCH = Property.text("spark.wap.branch");
    public static final Property<String> OVERWRITE_MODE =
            Property.choice("spark.sql.sources.partitionOverwriteMode", "static", "dynamic");
    public static final Property<ZoneId> TIME_ZONE = new Property<>(
            "spark.sql.session.timeZone",
            ZoneOffset.UTC,
            "a time zone such as UTC, Europe/Oslo or +05:30",
            SessionSettings::zone);
    /** The dialects, with commas between, whose views run as if they were ours. */
    public static final Property<String> VIEW_DIALECTS = Property.text("serac.view.dialects");

    public static final Property<Boolean> DOUBLE_QUOTED_NAMES =
            Property.flag("spark.sql.ansi.doubleQuotedIdentifiers", false);
    public static final Property<Long> RECURSION_LEVELS =
            Property.number("spark.sql.cteRecursionLevelLimit", RecursionLimits.DEFAULT.levels(), -1);
    public static final Property<Long> RECURSION_ROWS =
            Property.number("spark.sql.cteRecursionRowLimit", RecursionLimits.DEFAULT.rows(), -1);
    static final Property<Boolean> SUBSTITUTION = Property.flag("spark.sql.variable.substitute", true);

    private static final List<Property<?>> HONOURED = List.of(
            TIME_ZONE,
            OVERWRITE_MODE,
            WAP_BRANCH,
            WAP_ID,
            VIEW_DIALECTS,
            DOUBLE_QUOTED_NAMES,
            RECURSION_LEVELS,
            RECURSION_ROWS,
            SUBSTITUTION);

    private final Map<String, String> values = new TreeMap<>();

    /** Those that were given from outside the script, which RESET brings back. */
    private final Map<String, String> given = new HashMap<>();

    private boolean seesProcess;

    public <T> T get(Property<T> setting) {
        return setting.in(values);
    }

    /** Whether it means something to Serac or to Spark's SQL, and is no key of the user's own. A slip in such a name is an error. */
    static boolean isReserved(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.startsWith("spark.sql.") || lower.startsWith("spark.wap") || lower.startsWith("serac.");
    }

    public void set(String name, String value) {
        String key = keyOf(name);
        honoured(key)
                .ifPresentOrElse(setting -> setting.parse(value), () -> SparkSettings.requireImplemented(key, value));
        values.put(key, value);
    }

    /** Sets it for the whole session, so that RESET comes back to this value. */
    void give(String name, String value) {
        set(name, value);
        given.put(keyOf(name), value);
    }

    public void reset(String name) {
        values.compute(keyOf(name), (key, value) -> given.get(key));
    }

    /** Those that Serac acts on, and any others that are set. */
    public List<String> names() {
        return Stream.concat(HONOURED.stream().map(Property::name), values.keySet().stream())
                .distinct()
                .toList();
    }

    /** The value that was set, or else the one that holds without it. */
    Optional<String> find(String name) {
        String key = keyOf(name);
        return Optional.ofNullable(values.get(key))
                .or(() -> honoured(key)
                        .map(setting -> setting.equals(TIME_ZONE)
                                ? "UTC"
                                : setting.defaultValue().toString()))
                .or(() -> SparkSettings.fixedValue(key));
    }

    /** Lets a script read <code>${env:NAME}</code> and <code>${system:name}</code>. Only for scripts of the user who owns the process. */
    public void showProcess() {
        seesProcess = true;
    }

    /** The text for <code>${name}</code>. */
    Optional<String> substitute(String name) {
        String key = name.substring(name.indexOf(':') + 1);
        Optional<String> set = find(name);
        if (set.isPresent() || !seesProcess || key.isEmpty()) {
            return set;
        }
        return Optional.ofNullable(
                name.startsWith("env:")
                        ? System.getenv(key)
                        : name.startsWith("system:") ? System.getProperty(key) : null);
    }

    public List<@Nullable Object> show(String name) {
        return Outcome.row(keyOf(name), find(name).orElse("<undefined>"));
    }

    /** Hive and Spark have prefixes for the same keys. */
    private static String keyOf(String written) {
        String name = written.replaceFirst("^(hivevar|hiveconf|sparkconf|spark):", "");
        Optional<Property<?>> setting = honoured(name);
        if (setting.isEmpty() && isReserved(name) && !SparkSettings.isKnown(name)) {
            throw Names.unknown(
                    ErrorCode.SQL_CONF_NOT_FOUND,
                    "setting",
                    name,
                    Stream.concat(HONOURED.stream().map(Property::name), SparkSettings.fixedNames())
                            .toList());
        }
        return setting.map(Property::name).orElse(name);
    }

    private static Optional<Property<?>> honoured(String name) {
        return HONOURED.stream()
                .filter(setting -> setting.name().equalsIgnoreCase(name))
                .findFirst();
    }

    private static ZoneId zone(String text) {
        try {
            return TimeText.zone(text).normalized();
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
