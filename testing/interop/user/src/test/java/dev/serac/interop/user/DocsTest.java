package dev.serac.interop.user;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every command in the README and the docs runs. {@code -Dpage=sql} chooses one page. */
class DocsTest {
    @TempDir
    Path temp;

    private static List<String> pages() {
        String only = System.getProperty("page");
        return Stream.concat(
                        Stream.of("README.md"),
                        Product.filesIn(Product.ROOT.resolve("docs")).stream()
                                .map(file -> "docs/" + file.getFileName()))
                .filter(page -> page.endsWith(only == null ? ".md" : only + ".md"))
                .toList();
    }

    @TestFactory
    List<DynamicTest> eachPageRuns() {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            assertThat(pages()).isNotEmpty();
            return pages().stream()
                    .map(page -> {
                        Future<String> run =
                                threads.submit(() -> DocPage.of(page).run("", temp.resolve(page)));
                        return DynamicTest.dynamicTest(page, run::get);
                    })
                    .toList();
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void blocksThatAreLeftToOtherTestsAreRunThere() throws IOException {
        List<Path> tests;
        try (Stream<Path> files = Files.walk(Product.ROOT)) {
            tests = files.filter(file -> file.toString().endsWith("Test.java")).toList();
        }
        for (String page : pages()) {
            for (DocBlock block : DocPage.of(page).blocks()) {
                if (block.runner().equals("ci")) {
                    assertThat(block.text().lines())
                            .as(block.place())
                            .allMatch(line -> line.matches("(mvn |\\.ci/).*"));
                } else if (!block.runner().isEmpty()) {
                    assertThat(tests.stream()
                                    .filter(file -> file.endsWith(block.runner() + ".java"))
                                    .anyMatch(file -> Command.text(file)
                                            .contains(Path.of(page).getFileName() + "\"")))
                            .as("%s: a test named %s opens the page", block.place(), block.runner())
                            .isTrue();
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "```sh\nfalse\ntrue\n```",
                "```sh\nfalse | cat\n```",
                "```sql\nSELEKT 1\n```",
                "```sh fails\ntrue\n```",
                "```sh fails\nno-such-command\n```",
                "```sh background\ntrue\n```",
                "```sh\necho one\n```\n```text output\ntwo\n```",
                "```java\nserac.noSuchMethod();\n```",
                "```sh\necho s3://bucket\n```",
                "```bash\ntrue\n```",
                "Text.\n\n    true"
            })
    void aWrongPageFails(String markdown) {
        assertThatThrownBy(() -> new DocPage("wrong.md", markdown).run("", temp))
                .isInstanceOf(AssertionError.class);
    }
}
