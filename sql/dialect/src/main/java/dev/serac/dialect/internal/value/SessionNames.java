package dev.serac.dialect.internal.value;

/** What {@code current_catalog}, {@code current_schema} and {@code current_user} give. */
public record SessionNames(String catalog, String namespace, String user) {}
