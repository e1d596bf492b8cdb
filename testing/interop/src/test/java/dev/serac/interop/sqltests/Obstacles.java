package dev.serac.interop.sqltests;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What keeps statements of one file from being played: the rules for leaving out, and set-up that Serac lacks. */
final class Obstacles {
    record Obstacle(Verdict verdict, String reason) {}

    private static final Pattern USER_FUNCTION_FOLDERS = Pattern.compile("(udf|udaf|udtf)/.*");
    private static final Pattern SCALA_FUNCTIONS = Pattern.compile("(?i)\\b(vol|boolne)\\(");

    /** The settings whose default is not false, among the legacy ones. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "spark.sql.ansi.enabled", "true",
            "spark.sql.legacy.viewschemabindingmode", "true",
            "spark.sql.legacy.viewschemacompensation", "true",
            "spark.sql.legacy.cteprecedencepolicy", "corrected");

    private static final Pattern SETTING = Pattern.compile("(?:re)?set\\s+(spark\\.[\\w.]+)\\s*(?:=\\s*(.+))?");
    private static final Pattern CHANGE =
            Pattern.compile("(?s)(?:with\\b.*)?\\b(create|declare|drop|alter|insert|truncate|set\\s+var(?:iable)?)"
                    + "(?:\\s+(?:or|replace|global|temp|temporary|table|view|function|var|variable|database|schema|if|not|exists|into|overwrite)\\b)*"
                    + "[\\s(]+(?:identifier\\s*\\(\\s*)?(?:[`'\"]?\\w+[`'\"]?\\.)*[`'\"]?(\\w+).*");

    private final String file;
    private final Map<String, Obstacle> bySetting = new HashMap<>();
    private final Map<String, Obstacle> byName = new HashMap<>();

    Obstacles(String file) {
        this.file = file;
    }

    Optional<Obstacle> before(SuiteFile.Recorded query) {
        String sql = plain(query.sql());
        Matcher setting = SETTING.matcher(sql);
        Verdict leftOut = USER_FUNCTION_FOLDERS.matcher(file).matches()
                        || SCALA_FUNCTIONS.matcher(sql).find()
                ? Verdict.USER_FUNCTION
                : sql.contains("collat") || query.schema().contains(" collate ")
                        ? Verdict.COLLATION
                        // Spark's runner sets spark.sql.legacy.interval.enabled in this folder.
                        : (file.startsWith("postgreSQL/") && (sql + query.schema()).contains("interval"))
                                        || (setting.matches() && isLegacy(setting.group(1)))
                                ? Verdict.LEGACY_SETTING
                                : null;
        if (leftOut != null || setting.matches()) {
            return Optional.ofNullable(leftOut).map(verdict -> new Obstacle(verdict, ""));
        }
        Matcher change = CHANGE.matcher(sql);
        // A statement that makes or drops a thing does not need it to be there.
        String made = change.matches() && change.group(1).matches("create|declare|drop") ? change.group(2) : "";
        return Stream.concat(
                        bySetting.values().stream(),
                        Stream.of(sql.split("\\W+"))
                                .filter(word -> !word.equals(made) && byName.containsKey(word))
                                .map(byName::get))
                .max((a, b) -> a.verdict.compareTo(b.verdict));
    }

    /** @param obstacle null if the statement had the same effect in both */
    void after(String statement, Obstacle obstacle) {
        String sql = plain(statement);
        Matcher setting = SETTING.matcher(sql);
        Matcher change = CHANGE.matcher(sql);
        if (setting.matches() && (setting.group(2) != null || sql.startsWith("reset"))) {
            boolean undone = setting.group(2) == null
                    || (isLegacy(setting.group(1))
                            && setting.group(2).equals(DEFAULTS.getOrDefault(setting.group(1), "false")));
            bySetting.compute(setting.group(1), (name, old) -> undone ? null : obstacle);
        } else if (change.matches() && obstacle != null && !change.group(1).equals("drop")) {
            byName.put(change.group(2), obstacle);
        } else if (change.matches() && change.group(1).matches("create|declare|drop")) {
            byName.remove(change.group(2));
        }
    }

    private static boolean isLegacy(String setting) {
        return setting.contains("legacy") || setting.equals("spark.sql.ansi.enabled");
    }

    private static String plain(String sql) {
        return sql.toLowerCase(Locale.ROOT)
                .strip()
                .replaceFirst("^set time zone (.*)", "set spark.sql.session.timezone=$1");
    }
}
