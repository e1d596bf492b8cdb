package dev.serac.transfer.internal.file;

/**
 * How the cells of a CSV file are parted and quoted.
 *
 * @param escape what stands before a quote within quotes
 * @param trim whether spaces around a cell without quotes are no part of it
 */
public record CsvDialect(char separator, char quote, char escape, boolean trim) {
    /** In place of a character that the file does not use. Unicode promises that it is none. */
    public static final char NONE = '\uFFFF';
}
