package dev.serac.interop.user;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library jars, as another Maven project gets them. */
class LibraryTest {
    @TempDir
    Path temp;

    /** The folders of the modules that a plain build has, but for the fixtures of tests. */
    private static List<Path> modules() {
        String pom = Command.text(Product.ROOT.resolve("pom.xml"));
        return values("module", pom.substring(0, pom.indexOf("</modules>"))).stream()
                .filter(module -> !module.startsWith("testing/"))
                .map(Product.ROOT::resolve)
                .toList();
    }

    private static String artifact(Path module) {
        return values("artifactId", Command.text(module.resolve("pom.xml")).replaceFirst("(?s)<parent>.*</parent>", ""))
                .get(0);
    }

    private static List<String> values(String tag, String xml) {
        return Pattern.compile("<" + tag + ">(.*?)<")
                .matcher(xml)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static Path built(Path module, String ending) {
        return module.resolve("target/" + artifact(module) + "-" + Product.VERSION + ending);
    }

    @Test
    void eachLibraryIsInTheBomAndHasItsSourcesAndJavadoc() throws IOException {
        List<Path> libraries = modules().stream()
                .filter(module -> !module.endsWith("cli") && !module.endsWith("bom"))
                .toList();
        assertThat(values("artifactId", Command.text(Product.ROOT.resolve("apps/bom/pom.xml"))))
                .containsAll(libraries.stream().map(LibraryTest::artifact).toList());
        for (Path module : libraries) {
            assertThat(built(module, "-sources.jar")).exists();
            try (Stream<Path> sources = Files.walk(module.resolve("src/main/java"))) {
                if (sources.map(Path::toString)
                        .anyMatch(file -> file.endsWith(".java") && !file.contains("/internal/"))) {
                    assertThat(built(module, "-javadoc.jar")).exists();
                }
            }
        }
    }

    /** The project has a local repository of its own, and copies what it can from the one that built Serac. */
    @Test
    void anotherProjectRunsTheExample() throws IOException {
        for (Path module :
                Stream.concat(Stream.of(Product.ROOT), modules().stream()).toList()) {
            String name = artifact(module) + "-" + Product.VERSION;
            Path place = Files.createDirectories(
                    temp.resolve("repository/dev/serac/" + artifact(module) + "/" + Product.VERSION));
            Files.copy(module.resolve("pom.xml"), place.resolve(name + ".pom"));
            if (Files.exists(built(module, ".jar"))) {
                Files.copy(built(module, ".jar"), place.resolve(name + ".jar"));
            }
        }
        String built = "<id>built</id><url>"
                + Path.of(System.getProperty("maven.repository")).toUri() + "</url>";
        Files.writeString(
                temp.resolve("pom.xml"),
                "<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>orders</artifactId><version>1</version>"
                        + DocPage.of("docs/install.md").blocks().stream()
                                .filter(block ->
                                        block.runner().equals(getClass().getSimpleName()))
                                .map(DocBlock::text)
                                .collect(joining())
                        + "<repositories><repository>" + built
                        + "</repository></repositories><pluginRepositories><pluginRepository>" + built
                        + "</pluginRepository></pluginRepositories></project>");
        Path example = Product.ROOT.resolve("examples/Orders.java");
        Files.copy(
                example, Files.createDirectories(temp.resolve("src/main/java")).resolve("Orders.java"));
        new Command(
                        temp,
                        "mvn",
                        "-B",
                        "-q",
                        "-Dmaven.repo.local=" + temp.resolve("repository"),
                        "-Dmaven.compiler.release=17",
                        "-Dmdep.outputFile=jars",
                        plugin("maven-compiler-plugin") + ":compile",
                        plugin("maven-dependency-plugin") + ":build-classpath")
                .withOurEnvironment()
                .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
                .output();
        String jars = Command.text(temp.resolve("jars"));
        assertThat(jars.split(":")).allMatch(jar -> jar.startsWith(temp.toString()));
        assertThat(new Command(
                                temp,
                                "java",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                "target/classes:" + jars,
                                "Orders",
                                "warehouse")
                        .output()
                        .lines())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(example).stream()
                        .map(String::strip)
                        .filter(line -> line.startsWith("// > "))
                        .map(line -> line.substring(5))
                        .toList());
    }

    /** In the version that Serac's own build has fetched. */
    private static String plugin(String name) {
        String pom = Command.text(Product.ROOT.resolve("pom.xml"));
        return "org.apache.maven.plugins:" + name + ":"
                + values("version", pom.substring(pom.indexOf(name))).get(0);
    }
}
