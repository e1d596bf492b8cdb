package dev.serac.transfer.internal.file;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of file that can be imported. */
public enum InputFormat {
    CSV("csv", "txt", "psv"),
    TSV("tsv", "tab"),
    /** An array of objects, or objects one after the other. */
    JSON("json"),
    JSONL("jsonl", "ndjson"),
    PARQUET("parquet", "parq", "pq"),
    AVRO("avro"),
    ORC("orc");

    private final String extensions;

    InputFormat(String... extensions) {
        this.extensions = " " + String.join(" ", extensions) + " ";
    }

    static Optional<InputFormat> ofName(String fileName) {
        String name = fileName.toLowerCase(Locale.ROOT).replaceFirst("\\.gz(ip)?$", "");
        String extension = name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "?";
        return Stream.of(values())
                .filter(format -> format.extensions.contains(" " + extension + " "))
                .findFirst();
    }

    /** Whether its files have types of their own. */
    public boolean isTyped() {
        return this == PARQUET || this == AVRO || this == ORC;
    }

    public boolean isJson() {
        return this == JSON || this == JSONL;
    }
}
