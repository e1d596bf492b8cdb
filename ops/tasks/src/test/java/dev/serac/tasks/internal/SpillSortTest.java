package dev.serac.tasks.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpillSortTest {
    /** Only the first letter counts, so that the rest shows the order of equal items. */
    private static final SpillSort.Form<String> FORM = new SpillSort.Form<>(
            Comparator.comparing(text -> text.charAt(0)),
            text -> 1,
            (text, out) -> SpillSort.writeText(out, text),
            SpillSort::readText);

    @TempDir
    Path temp;

    /** The least room makes more runs than one merge opens. */
    @ParameterizedTest
    @CsvSource({"1000, false", "99, true", "70, true", "2, true"})
    void sortsStablyAndLeavesNoRun(long room, boolean spills) throws IOException {
        Random random = new Random(room);
        List<String> items = IntStream.range(0, 500)
                .mapToObj(i -> (char) ('a' + random.nextInt(9)) + "雪" + i)
                .toList();
        List<String> sorted = new ArrayList<>();
        try (SpillSort<String> sort = new SpillSort<>(FORM, new SpillSort.Room(temp, room))) {
            items.forEach(sort::add);
            sort.forEach(sorted::add);
            assertThat(hasRuns()).isEqualTo(spills);
        }
        assertThat(sorted).isEqualTo(items.stream().sorted(FORM.order()).toList());
        assertThat(hasRuns()).isFalse();
    }

    @Test
    void aFailedWriteNamesTheFolderAndTheRemedy() {
        SpillSort.Form<String> failing = new SpillSort.Form<>(
                FORM.order(),
                FORM.weight(),
                (text, out) -> {
                    throw new IOException("No space left");
                },
                FORM.reader());
        try (SpillSort<String> sort = new SpillSort<>(failing, new SpillSort.Room(temp, 0))) {
            assertThatThrownBy(() -> sort.add("a"))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContainingAll(temp.toString(), "No space left", "--temp-dir");
        }
    }

    private boolean hasRuns() throws IOException {
        try (Stream<Path> files = Files.walk(temp)) {
            return files.anyMatch(file -> file.getFileName().toString().startsWith("run-"));
        }
    }
}
