package dev.serac.verify.internal;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import java.time.DateTimeException;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rule that a file breaks. The problem is a clause about the file, with no full stop. */
public record Violation(Rule rule, Subject subject, String file, String problem) {
    private static final int LONGEST_VALUE = 60;

    static final Comparator<Violation> ORDER =
            Comparator.comparing(Violation::rule).thenComparing(Violation::file).thenComparing(Violation::problem);

    /** What a file is to its table. */
    public enum Subject {
        METADATA,
        MANIFEST_LIST,
        MANIFEST,
        DATA_FILE,
        DELETE_FILE,
        STATISTICS_FILE;

        static Subject of(ContentFile file) {
            return file.isData() ? DATA_FILE : DELETE_FILE;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    static Violation of(Rule rule, ContentFile file, String problem) {
        return new Violation(rule, Subject.of(file), file.path(), problem);
    }

    static Violation ofSize(Subject subject, String file, long actual, long recorded) {
        return new Violation(
                Rule.FILE_SIZE, subject, file, "it has " + actual + " bytes, and is recorded with " + recorded);
    }

    /** A sentence of an error as a problem. */
    static String clause(@Nullable String sentence) {
        String text = String.valueOf(sentence);
        int end = text.indexOf(". ");
        text = end >= 0 ? text.substring(0, end) : text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
        return text.startsWith("The ") || text.startsWith("A ")
                ? Character.toLowerCase(text.charAt(0)) + text.substring(1)
                : text;
    }

    static String text(PartitionLayout layout, int position, @Nullable Object value) {
        return text(value, () -> layout.text(position, value));
    }

    static String text(Type type, Object value) {
        return text(value, () -> Values.text(type, value));
    }

    /** A damaged value may lie outside the range of its type. */
    private static String text(@Nullable Object value, Supplier<String> proper) {
        try {
            return Values.prefix(proper.get(), LONGEST_VALUE);
        } catch (DateTimeException | ArithmeticException | InvalidInputException failure) {
            return Values.prefix(String.valueOf(value), LONGEST_VALUE);
        }
    }

    Remedy remedy() {
        if (subject == Subject.STATISTICS_FILE) {
            return Remedy.REPAIR;
        }
        return rule == Rule.FILE_EXISTS && subject == Subject.DATA_FILE ? Remedy.RESTORE_OR_DROP : rule.remedy();
    }
}
