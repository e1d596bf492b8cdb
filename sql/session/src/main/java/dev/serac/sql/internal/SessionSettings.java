package dev.serac.sql.internal;

import dev.serac.error.ErrorCode;
import dev.serac.format.internal.metadata.Property;
import dev.serac.format.internal.value.Names;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    private static final List<Property<?>> ALL = List.of(TIME_ZONE, OVERWRITE_MODE, WAP_BRANCH, WAP_ID, VIEW_DIALECTS);

    private final Map<String, String> values = new HashMap<>();

    public <T> T get(Property<T> setting) {
        return setting.in(values);
    }

    public void set(String name, String value) {
        Property<?> setting = named(name);
        setting.parse(value);
        values.put(setting.name(), value);
    }

    public void reset(String name) {
        values.remove(named(name).name());
    }

    public List<String> names() {
        return ALL.stream().map(Property::name).toList();
    }

    public List<@Nullable Object> show(String name) {
        Property<?> setting = named(name);
        return Outcome.row(
                setting.name(),
                values.getOrDefault(
                        setting.name(),
                        setting.equals(TIME_ZONE)
                                ? "UTC"
                                : setting.defaultValue().toString()));
    }

    private Property<?> named(String name) {
        return ALL.stream()
                .filter(setting -> setting.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Names.unknown(ErrorCode.SQL_CONF_NOT_FOUND, "setting", name, names()));
    }

    private static ZoneId zone(String text) {
        try {
            return ZoneId.of(text).normalized();
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
