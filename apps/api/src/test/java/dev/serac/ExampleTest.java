package dev.serac;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example in {@code examples/} compiles, and prints what its comments say. */
class ExampleTest {
    @Test
    void runs(@TempDir Path temp) throws Exception {
        Path source = Path.of("../../examples/Orders.java");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", temp.toString(), source.toString()))
                .isZero();
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream console = System.out;
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {temp.toUri().toURL()}, getClass().getClassLoader())) {
            System.setOut(new PrintStream(printed, true, UTF_8));
            loader.loadClass("Orders").getMethod("main", String[].class).invoke(null, (Object)
                    new String[] {temp.resolve("warehouse").toString()});
        } finally {
            System.setOut(console);
        }
        List<String> promised = Files.readAllLines(source).stream()
                .map(String::strip)
                .filter(line -> line.startsWith("// > "))
                .map(line -> line.substring(5))
                .toList();
        assertThat(printed.toString(UTF_8).lines()).isNotEmpty().containsExactlyInAnyOrderElementsOf(promised);
    }
}
