package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The documented catalogs have only properties that Serac takes. None is connected to. */
class CatalogsPageTest {
    @Test
    void everyBlockIsAccepted(@TempDir Path folder) throws IOException {
        String page = Files.readString(Path.of("../../docs/catalogs.md"));
        Map<String, String> variables = firstGroups("\\$\\{env:(\\w+)}", page).stream()
                .distinct()
                .collect(Collectors.toMap(Function.identity(), name -> "secret"));
        Path file = Files.writeString(
                folder.resolve("all.ini"), String.join("", firstGroups("(?s)```ini[^\n]*\n(.*?)```", page)));
        try (Warehouse serac =
                new SeracBuilder(folder).variables(variables).configFile(file).open()) {
            assertThat(serac.catalogs().names())
                    .contains("prod", "polaris", "lakekeeper", "nessie", "glue", "snowflake", "bigquery")
                    .allSatisfy(name ->
                            assertThat(serac.catalogs().properties(name)).containsKey("uri"));
        }
    }

    private static List<String> firstGroups(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
