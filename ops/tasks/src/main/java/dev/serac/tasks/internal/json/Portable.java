package dev.serac.tasks.internal.json;

/** Marks a class that travels as its fields. It has a constructor without parameters. */
public interface Portable {}
