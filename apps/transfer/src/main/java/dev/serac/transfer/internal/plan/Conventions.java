package dev.serac.transfer.internal.plan;

import static java.util.stream.Collectors.toSet;

import dev.serac.error.InvalidInputException;
import dev.serac.transfer.internal.file.FileReading;
import dev.serac.transfer.internal.value.ValueOptions;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses a column's decimal mark and order of dates: by the user's word, its own values, or those of the other columns. */
final class Conventions {
    private final ValueOptions options;
    private final boolean semicolons;
    private final boolean commas;
    private final NotationEvidence marks = new NotationEvidence();
    private final NotationEvidence orders = new NotationEvidence();

    Conventions(InputProfile inputProfile, ValueOptions options) {
        Set<Character> separators = inputProfile.readings.stream()
                .map(FileReading::csv)
                .filter(Objects::nonNull)
                .map(csv -> csv.dialect().separator())
                .collect(toSet());
        this.options = options;
        this.semicolons = separators.contains(';');
        this.commas = separators.equals(Set.of(','));
        for (ColumnProfile column : inputProfile.columnProfile.members.values()) {
            NumberProfile numbers = column.numbers;
            if (column.kinds().equals(List.of("numbers"))
                    && numbers.code == null
                    && !numbers.marks.contradict()
                    && !numbers.haveOnlyThousandsPoints()) {
                marks.merge(numbers.marks);
            } else if (column.kinds().equals(List.of("dates"))
                    && column.dates.doubtful == null
                    && !column.dates.orders.contradict()) {
                orders.merge(column.dates.orders);
            }
        }
    }

    /** Whether the files are of a kind in which 1.234.567 is a number. */
    boolean favourComma() {
        return semicolons || Boolean.TRUE.equals(options.decimalComma());
    }

    /** Null when nothing shows it, and no value depends on it. */
    @Nullable
    Boolean decimalComma(String column, NumberProfile numbers) {
        Boolean own = options.decimalComma() != null ? options.decimalComma() : numbers.marks.proven();
        if (own != null) {
            return own;
        }
        Boolean chosen = (numbers.marks.contradict() || marks.contradict()) ? null : marks.proven();
        if (!semicolons && !numbers.marks.contradict()) {
            if (marks.onlyOther == null && (commas || !numbers.ambiguousComma)) {
                return false;
            }
            // A lone column such as "1,2" must not turn 1.234 into a thousand.
            chosen = numbers.ambiguousComma ? chosen : null;
        }
        if (chosen == null && numbers.marks.ambiguous != null) {
            throw new InvalidInputException(
                    "The column '" + column + "' has " + numbers.marks.ambiguous
                            + ", whose mark may part thousands or decimals. Give --decimal-mark point or --decimal-mark comma.");
        }
        return chosen;
    }

    /** Null when nothing shows it, and no value depends on it. */
    @Nullable
    Boolean dayFirst(String column, DateProfile dates) {
        Boolean own = options.dayFirst() != null ? options.dayFirst() : dates.orders.proven();
        if (own != null) {
            return own;
        }
        Boolean chosen = (dates.orders.contradict() || orders.contradict()) ? null : orders.proven();
        if (chosen == null && dates.orders.ambiguous != null) {
            throw new InvalidInputException(
                    "The column '" + column + "' has dates such as " + dates.orders.ambiguous
                            + ", and they do not show whether the day or the month comes first. Give --date-order dmy or --date-order mdy.");
        }
        return chosen;
    }
}
