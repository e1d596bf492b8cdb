package dev.serac.transfer.internal.value;

/** A number of JSON, with every digit as it was written. */
public record JsonNumber(String text) {}
