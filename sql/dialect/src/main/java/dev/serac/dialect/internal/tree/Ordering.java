package dev.serac.dialect.internal.tree;

/** One key of an ORDER BY. */
public record Ordering(Expression key, boolean descending, boolean nullsFirst) {}
