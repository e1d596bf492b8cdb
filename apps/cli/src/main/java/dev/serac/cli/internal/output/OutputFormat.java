package dev.serac.cli.internal.output;

/** The forms that rows can be printed in. */
public enum OutputFormat {
    TABLE,
    CSV,
    TSV,
    JSON,
    JSONL,
    MARKDOWN;

    /** For a file. */
    public RowPrinter printer(boolean escapeFormulas) {
        return printer(escapeFormulas, 0);
    }

    /**
     * @param escapeFormulas for CSV and TSV
     * @param screen the terminal's width; 0 for a file or a pipe
     */
    public RowPrinter printer(boolean escapeFormulas, int screen) {
        return switch (this) {
            case TABLE -> new GridPrinter(false, screen);
            case MARKDOWN -> new GridPrinter(true, 0);
            case CSV, TSV -> new CsvPrinter(this == CSV ? ',' : '\t', escapeFormulas, screen > 0);
            case JSON, JSONL -> new JsonPrinter(this == JSON);
        };
    }
}
