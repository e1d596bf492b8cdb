package dev.serac.cli.internal.output;

/** The forms that rows can be printed in. */
public enum OutputFormat {
    TABLE,
    CSV,
    JSON,
    JSONL,
    MARKDOWN;

    /** @param escapeFormulas for CSV */
    public RowPrinter printer(boolean escapeFormulas) {
        return switch (this) {
            case TABLE, MARKDOWN -> new GridPrinter(this == MARKDOWN);
            case CSV -> new CsvPrinter(escapeFormulas);
            case JSON, JSONL -> new JsonPrinter(this == JSON);
        };
    }
}
