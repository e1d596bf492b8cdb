package dev.serac.interop.user;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the blocks of a page of the documentation, as a reader would: in order, in one shell. */
public final class DocPage {
    private static final Pattern ABSOLUTE = Pattern.compile("(?<![\\w.}*-])(?<!:/)/(data|mnt|opt|etc/serac)/");
    private static final Pattern OTHER_HOST =
            Pattern.compile("(https?|postgresql)://(?!(127\\.0\\.0\\.1|localhost)(?![\\w.-]))");
    private static final Pattern OBJECT_STORE = Pattern.compile("\\b(s3[an]?|gs|abfss?|wasbs?)://");
    private static final String PRELUDE = """
        set -e -o pipefail
        started=
        # A fixture may define this anew, to put what only a run knows, such as a snapshot's id, into SQL.
        adapt() { cat; }
        trap 'for job in $started; do kill -- -$job || true; done; wait' EXIT
        """;

    private final String page;
    private final List<DocBlock> blocks;
    private final Map<String, String> replacements = new LinkedHashMap<>();
    private final Map<String, String> environment = new LinkedHashMap<>();

    DocPage(String page, String markdown) {
        this.page = page;
        this.blocks = DocBlock.allIn(page, markdown);
    }

    /** @param page its path in the project, such as {@code docs/sql.md} */
    public static DocPage of(String page) {
        return new DocPage(page, Command.text(Product.ROOT.resolve(page)));
    }

    /** Swaps what only an example has, such as a host, for what the test has. */
    public DocPage replacing(String example, String actual) {
        replacements.put(example, actual);
        return this;
    }

    public DocPage env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public List<DocBlock> blocks() {
        return blocks;
    }

    /** Runs the blocks that are marked with a test's name, and gives what they printed. */
    public String run(Class<?> test, Path folder) {
        assertThat(blocks)
                .as("blocks by " + test)
                .anyMatch(block -> block.runner().equals(test.getSimpleName()));
        return run(test.getSimpleName(), folder);
    }

    String run(String runner, Path folder) {
        List<DocBlock> shell = new ArrayList<>();
        List<DocBlock> java = new ArrayList<>();
        boolean previousRuns = false;
        for (DocBlock block : blocks) {
            boolean ours = block.runner().equals(runner);
            if (block.has("file") && (ours || block.runner().isEmpty())) {
                shell.add(block);
                java.add(block);
            } else if (block.has("output") ? previousRuns : ours && block.isCommand()) {
                (block.language().equals("java") ? java : shell).add(block);
            }
            previousRuns = ours && block.isCommand() && !block.language().equals("java");
        }
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            replacements.putIfAbsent("8181", String.valueOf(free.getLocalPort()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return script(shell, runner, folder.resolve("sh")) + script(java, runner, folder.resolve("java"));
    }

    private String script(List<DocBlock> chosen, String runner, Path folder) {
        if (chosen.stream().noneMatch(DocBlock::isCommand)) {
            return "";
        }
        try {
            Path work = Files.createDirectories(folder.resolve("work"));
            Files.writeString(work.resolve("serac"), "#!/bin/sh\nexec '" + Product.launcher() + "' \"$@\"\n")
                    .toFile()
                    .setExecutable(true);
            StringBuilder script = new StringBuilder(PRELUDE + placed(fixture(".sh"), work) + "\n");
            List<String> snippets = new ArrayList<>();
            for (int i = 0; i < chosen.size(); i++) {
                DocBlock block = chosen.get(i);
                String text = placed(block.text(), work);
                requireLocal(block, text, runner);
                if (block.isCommand() && block.language().equals("java")) {
                    snippets.add(text);
                } else if (!block.has("output")) {
                    script.append("echo 'Running " + block.place() + "' >&2\n")
                            .append(step(block, Files.writeString(folder.resolve(i + ".block"), text), work));
                }
            }
            if (!snippets.isEmpty()) {
                script.append(JavaSnippets.compile(placed(fixture(".java.txt"), work), snippets, folder));
            }
            script.append("\nfor job in $started; do kill -0 $job; done\n");
            Command command = Product.command(
                    work,
                    "bash",
                    Files.writeString(folder.resolve("page.sh"), script).toString());
            environment.forEach(command::env);
            return checked(command.run(), chosen, folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String step(DocBlock block, Path file, Path work) throws IOException {
        String log = "'" + file + ".log'";
        if (block.has("file")) {
            String target =
                    "\"" + absoluteMoved(block.marks().get("file"), work).replaceFirst("^~", "\\$HOME") + "\"";
            return "mkdir -p \"$(dirname " + target + ")\"; cp '" + file + "' " + target + "\n";
        }
        String command = block.language().equals("sql") ? "adapt <'" + file + "' | serac sql" : ". '" + file + "'";
        if (block.has("background")) {
            Files.writeString(file, Files.readString(file).replaceFirst("&\\s*$", ""));
            return "set -m; (" + command + ") >" + log + " 2>&1 & set +m; started=\"$started $!\"\n" + "until [ -s "
                    + log + " ]; do kill -0 $!; sleep 0.1; done\n";
        }
        if (block.has("fails")) {
            // A fault of Serac, or a command that does not exist, is not the failure that a page shows.
            return "set +e; (set -e; " + command + ") >" + log + " 2>&1; status=$?; set -e\n"
                    + "case $status in 0 | 3 | 127) echo \"It ended with $status.\" >&2; exit 1 ;; esac\n";
        }
        return "{ " + command + "; } >" + log + " 2>&1\n";
    }

    private String checked(Command.Ending ending, List<DocBlock> chosen, Path folder) {
        StringBuilder printed = new StringBuilder();
        String last = "";
        for (int i = 0; i < chosen.size(); i++) {
            Path log = folder.resolve(i + ".block.log");
            if (Files.exists(log)) {
                last = Command.text(log);
                printed.append(last);
            } else if (chosen.get(i).has("output") && ending.status() == 0) {
                List<String> lines = last.lines().map(String::strip).toList();
                for (String promised :
                        chosen.get(i).text().lines().map(String::strip).toList()) {
                    String pattern = Stream.of(promised.split("…", -1))
                            .map(Pattern::quote)
                            .collect(joining(".*"));
                    if (!promised.isEmpty() && lines.stream().noneMatch(line -> line.matches(pattern))) {
                        throw new AssertionError(chosen.get(i).place() + " shows '" + promised + "', not in:\n" + last);
                    }
                }
            }
        }
        if (ending.status() != 0) {
            throw new AssertionError(page + " ended with " + ending.status() + ":\n" + ending.err() + last);
        }
        return printed + ending.out();
    }

    private static void requireLocal(DocBlock block, String text, String runner) {
        if (!block.has("offline")
                && !block.has("output")
                && (OTHER_HOST.matcher(text).find()
                        || (runner.isEmpty() && OBJECT_STORE.matcher(text).find()))) {
            throw new AssertionError(
                    block.place()
                            + " names another host or a store. Mark it with by= and replace the host, or with offline if it reaches neither.");
        }
    }

    private String placed(String text, Path work) {
        String result = absoluteMoved(text, work);
        for (Map.Entry<String, String> replacement : replacements.entrySet()) {
            result = replacement.getKey().equals("8181")
                    ? result.replaceAll("(?<![\\w-])8181\\b", replacement.getValue())
                    : result.replace(replacement.getKey(), replacement.getValue());
        }
        return result;
    }

    private static String absoluteMoved(String text, Path work) {
        return ABSOLUTE.matcher(text).replaceAll(Matcher.quoteReplacement(work.toString()) + "$0");
    }

    /** What the page presumes. */
    private String fixture(String ending) {
        Path file = Path.of(
                "src/test/resources/docs",
                Path.of(page).getFileName().toString().replace(".md", ending));
        return Files.exists(file) ? Command.text(file) : "";
    }
}
