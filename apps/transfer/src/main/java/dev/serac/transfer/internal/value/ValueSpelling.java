package dev.serac.transfer.internal.value;

/** How all values of a column are spelled, as far as the engine can check and convert them by itself. */
public enum ValueSpelling {
    /** Text that has no value yet but words for NULL, so that any other could change the column's type. */
    EMPTY,
    /** Any text, bare numbers, true and false, or ISO 8601. */
    PLAIN,
    /** Dates such as 31/1/2024. */
    SLASHES,
    /** Dates such as 31.1.2024. */
    DOTS,
    /** Only {@link Conversion} reads them. */
    OTHER
}
