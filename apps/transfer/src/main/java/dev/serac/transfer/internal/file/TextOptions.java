package dev.serac.transfer.internal.file;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * What the user has said about the files' layout. Null leaves it to the files.
 *
 * @param quote {@link CsvDialect#NONE} when cells are never quoted
 * @param headerLine 0 when there is no header
 * @param footerRows how many rows at the end are no data
 * @param verbatim whether to keep names, blank rows, marks on formulas and words for NULL as they are
 */
public record TextOptions(
        @Nullable InputFormat format,
        @Nullable String encoding,
        @Nullable Character separator,
        char quote,
        @Nullable Character escape,
        @Nullable Integer headerLine,
        @Nullable Integer dataLine,
        @Nullable Integer footerRows,
        boolean skipRepeatedHeaders,
        boolean trim,
        boolean verbatim) {
    public static final TextOptions DEFAULT =
            new TextOptions(null, null, null, '"', null, null, null, null, false, false, false);

    /** For a batch of a stream, whose encoding must not change from one to the next. */
    public TextOptions forJsonLines() {
        return new TextOptions(
                InputFormat.JSONL,
                requireNonNullElse(encoding, "UTF-8"),
                null,
                quote,
                null,
                null,
                null,
                null,
                false,
                trim,
                verbatim);
    }
}
