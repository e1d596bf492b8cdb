package dev.serac.interop.sqltests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One file of Spark's {@code sql-tests}, read from its tests jar.
 *
 * @param settings each as {@code name=value}
 * @param queries those of its {@code --IMPORT} lines too
 */
record SuiteFile(String name, List<String> settings, List<Recorded> queries) {
    private static final Pattern RESULTS = Pattern.compile("sql-tests/results/(.*)\\.sql\\.out");
    private static final Pattern FAILURE = Pattern.compile("(?:org\\.apache|java)\\.[\\w.]+Exception(?=\n|$)");

    /**
     * A statement with Spark's answer.
     *
     * @param number its place in the file, from 1
     */
    record Recorded(int number, String sql, String schema, String output) {
        boolean failed() {
            return schema.equals("struct<>") && FAILURE.matcher(output).lookingAt();
        }

        /** The echo of a SET does not count. */
        boolean givesRows() {
            return !schema.equals("struct<>")
                    && !(schema.equals("struct<key:string,value:string>")
                            && sql.matches("(?is).*\\bset\\b.*(=|time zone).*"));
        }

        /** Whether Spark's parser or analyser turned it down, or broke on it. */
        boolean refused() {
            return failed() && (output.startsWith("org.apache.spark.sql.") || output.contains("\"INTERNAL_ERROR\""));
        }
    }

    static List<String> names() {
        try {
            return ((JarURLConnection) SuiteFile.class
                            .getResource("/sql-tests/results/cast.sql.out")
                            .openConnection())
                    .getJarFile().stream()
                            .map(JarEntry::getName)
                            .map(RESULTS::matcher)
                            .filter(Matcher::matches)
                            .map(path -> path.group(1))
                            .sorted()
                            .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static SuiteFile read(String name) {
        List<String> settings = new ArrayList<>();
        // Spark's runner gives these two folders a setting each.
        if (name.startsWith("nonansi/")) {
            settings.add("spark.sql.ansi.enabled=false");
        } else if (name.startsWith("timestampNTZ/")) {
            settings.add("spark.sql.timestampType=TIMESTAMP_NTZ");
        }
        resource("sql-tests/inputs/" + name + ".sql")
                .lines()
                .filter(line -> line.startsWith("--SET "))
                .forEach(line -> settings.addAll(
                        List.of(line.substring("--SET ".length()).split(","))));
        String[] parts = resource("sql-tests/results/" + name + ".sql.out").split("(?m)^-- !query.*\n");
        List<Recorded> queries = new ArrayList<>();
        for (int i = 1; i < parts.length; i += 3) {
            queries.add(new Recorded(
                    queries.size() + 1, parts[i].strip(), parts[i + 1].strip(), parts[i + 2].stripTrailing()));
        }
        return new SuiteFile(name, settings, queries);
    }

    static String resource(String path) {
        try (InputStream in = SuiteFile.class.getResourceAsStream("/" + path)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
