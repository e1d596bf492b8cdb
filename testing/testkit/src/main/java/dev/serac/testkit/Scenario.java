package dev.serac.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One run of a {@code .slt} file, whose records {@code scenarios/README.md} describes.
 *
 * @param variant a value for each of the file's matrix names
 */
public record Scenario(String file, int number, Map<String, String> variant, List<Step> steps) {
    private static final Pattern NAME = Pattern.compile("\\$\\{(\\w+)}");

    /** A record of the file. */
    public record Step(int line, String head, String sql, List<String> expected) {}

    /** The runs of the files right in a class path folder, such as {@code scenarios}, in order of name. */
    public static List<Scenario> inResources(String folder) {
        try {
            URI uri = requireNonNull(Scenario.class.getResource("/" + folder), folder)
                    .toURI();
            if (!uri.getScheme().equals("jar")) {
                return inFolder(Path.of(uri));
            }
            try (FileSystem jar = FileSystems.newFileSystem(uri, Map.of())) {
                return inFolder(jar.getPath(folder));
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    public static List<Scenario> inFolder(Path folder) throws IOException {
        List<Scenario> runs = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".slt"))
                    .sorted()
                    .toList()) {
                runs.addAll(parse(file.getFileName().toString(), Files.readString(file, UTF_8)));
            }
        }
        return runs;
    }

    /** One run for each combination of matrix values. */
    public static List<Scenario> parse(String file, String text) {
        List<Step> steps = new ArrayList<>();
        List<Map<String, String>> variants = List.of(Map.of());
        int line = 1;
        for (String block : text.strip().split("\n\n")) {
            List<String> all = List.of(block.split("\n"));
            List<String> rows =
                    all.stream().dropWhile(row -> row.startsWith("#")).toList();
            if (!rows.isEmpty() && rows.get(0).startsWith("matrix ")) {
                variants = multiply(variants, List.of(rows.get(0).split(" +")));
            } else if (!rows.isEmpty()) {
                int cut = rows.contains("----") ? rows.indexOf("----") : rows.size();
                steps.add(new Step(
                        line + all.size() - rows.size(),
                        rows.get(0),
                        String.join("\n", rows.subList(1, cut)),
                        rows.subList(Math.min(cut + 1, rows.size()), rows.size())));
            }
            line += all.size() + 1;
        }
        List<Scenario> runs = new ArrayList<>();
        variants.forEach(variant -> runs.add(new Scenario(file, runs.size(), variant, steps)));
        return runs;
    }

    /**
     * Plays it in a new namespace, which is the same for each call: give each mode its own warehouse, or its own prefix.
     *
     * @param writers they run the statements in turn
     * @param reader it answers the queries
     */
    public void play(String prefix, List<? extends ScenarioEngine> writers, ScenarioEngine reader) {
        Map<String, String> names = new HashMap<>(variant);
        names.put("ns", namespace(prefix));
        writers.get(0).run(List.of("CREATE NAMESPACE " + names.get("ns")));
        List<String> waiting = new ArrayList<>();
        int turn = 0;
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            String sql = fill(step.sql(), names);
            String where = this + (waiting.isEmpty() ? ", line " : ", at or before line ") + step.line() + ": " + sql;
            try {
                if (step.head().equals("statement ok")) {
                    // A lone writer takes a run of statements in one session, so that settings and transactions span
                    // them.
                    waiting.add(sql);
                    if (writers.size() > 1
                            || i + 1 == steps.size()
                            || !steps.get(i + 1).head().equals("statement ok")) {
                        writers.get(turn++ % writers.size()).run(List.copyOf(waiting));
                        waiting.clear();
                    }
                } else if (step.head().equals("statement error")) {
                    Throwable refusal = catchThrowable(() -> writers.get(0).run(List.of(sql)));
                    assertThat(refusal).as("%s", where).isInstanceOf(ScenarioEngine.Refused.class);
                    step.expected()
                            .forEach(part -> assertThat(refusal.getMessage())
                                    .as("%s", where)
                                    .contains(part));
                } else if (step.head().startsWith("let ")) {
                    List<List<Object>> rows = reader.run(List.of(sql));
                    assertThat(rows).as("%s", where).hasSize(1);
                    names.put(
                            step.head().substring("let ".length()),
                            Answers.canonical(rows.get(0).get(0)));
                } else {
                    assertThat(step.head()).as("%s", where).isEqualTo("query");
                    assertThat(Answers.lines(reader.run(List.of(sql))))
                            .as("%s", where)
                            .containsExactlyInAnyOrderElementsOf(step.expected());
                }
            } catch (RuntimeException e) {
                throw new AssertionError(where + "\n" + e.getMessage(), e);
            }
        }
    }

    public String namespace(String prefix) {
        return (prefix + "_" + file.replace(".slt", "") + "_" + number).replaceAll("\\W", "_");
    }

    @Override
    public String toString() {
        return (file + " " + String.join(" ", variant.values())).strip();
    }

    private static List<Map<String, String>> multiply(List<Map<String, String>> variants, List<String> words) {
        List<Map<String, String>> product = new ArrayList<>();
        for (Map<String, String> variant : variants) {
            for (String value : words.subList(2, words.size())) {
                Map<String, String> wider = new LinkedHashMap<>(variant);
                wider.put(words.get(1), value);
                product.add(wider);
            }
        }
        return product;
    }

    private static String fill(String sql, Map<String, String> names) {
        return NAME.matcher(sql)
                .replaceAll(name -> Matcher.quoteReplacement(names.getOrDefault(name.group(1), name.group())));
    }
}
