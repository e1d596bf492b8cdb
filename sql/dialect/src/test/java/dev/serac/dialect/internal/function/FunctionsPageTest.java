package dev.serac.dialect.internal.function;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tables of {@code docs/functions.md} come from the code. {@code -Dupdate=true} writes them anew. */
class FunctionsPageTest {
    private static final Path PAGE = Path.of("../../docs/functions.md");

    /** Each heading, with the families under it. */
    private static final List<String> HEADINGS = List.of(
            "Conditions: LOGIC",
            "Casts: CAST",
            "Numbers: ARITHMETIC MATH",
            "Bits: BIT",
            "Text: STRING",
            "Patterns and regular expressions: PATTERN",
            "Formats: FORMAT",
            "Bytes and ciphers: BINARY",
            "Hashes: HASH",
            "URLs: URL",
            "Dates and times: DATE DATE_FIELD DATE_UNIT DATE_CONSTRUCTOR DATE_PATTERN",
            "Intervals: INTERVAL",
            "Windows of time: TIME_WINDOW",
            "Arrays: ARRAY",
            "Maps and structs: MAP",
            "Lambdas: LAMBDA",
            "JSON: JSON",
            "CSV: CSV",
            "Variants: VARIANT VARIANT_AGGREGATE",
            "Aggregates: AGGREGATE",
            "Statistics: STATISTICAL",
            "Window functions: WINDOW",
            "Generators: GENERATOR",
            "Iceberg's transforms: TRANSFORM",
            "Shapes: SHAPE",
            "The session, chance and errors: SESSION");

    /** The names that the parser gives to operators. */
    private static final List<String> OF_OPERATORS = List.of(
            "and", "or", "not", "in", "between", "case", "negate", "likeany", "likeall", "notlikeany", "notlikeall");

    @Test
    void thePageListsWhatTheCodeHas() throws IOException {
        Map<String, List<String>> names = Functions.names();
        assertThat(HEADINGS.stream().flatMap(FunctionsPageTest::families))
                .containsExactlyInAnyOrderElementsOf(names.keySet());
        Stream<String> present = HEADINGS.stream()
                .map(heading -> row(
                        heading.split(": ")[0],
                        listed(families(heading)
                                .flatMap(family -> names.get(family).stream())
                                .filter(name -> name.matches("[a-z].*") && !OF_OPERATORS.contains(name))
                                .sorted())));
        Stream<String> refused = RefusedFunctions.ALL.stream()
                .map(group -> row(
                        listed(Stream.of(group.names().split(" "))),
                        "It " + group.reason().replaceAll("\\b(\\w*_\\w+|lower|count(?= finds)|percentile)\\b", "`$1`")
                                + "."));

        String page = withRows(
                withRows(Files.readString(PAGE), "| Family | Functions |", present), "| Refused | Why |", refused);
        if (Boolean.getBoolean("update")) {
            Files.writeString(PAGE, page);
        }
        assertThat(PAGE).as("run this test with -Dupdate=true").hasContent(page);
    }

    @Test
    void aNameHasOneMeaning() {
        assertThat(Functions.allNames())
                .doesNotHaveDuplicates()
                .noneMatch(name -> RefusedFunctions.reasonFor(name).isPresent());
    }

    private static Stream<String> families(String heading) {
        return Stream.of(heading.split(": ")[1].split(" "));
    }

    private static String listed(Stream<String> names) {
        return names.collect(joining("`, `", "`", "`"));
    }

    private static String row(String first, String second) {
        return "| " + first + " | " + second + " |\n";
    }

    private static String withRows(String page, String header, Stream<String> rows) {
        assertThat(page).contains(header);
        int start = page.indexOf(header) + header.length() + 1;
        return page.substring(0, start)
                + row("---", "---")
                + rows.collect(joining())
                + page.substring(page.indexOf("\n\n", start - 1) + 1);
    }
}
