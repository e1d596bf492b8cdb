package dev.serac.engine.internal.sql;

/** What is known of a function in Java of one argument, so that a filter on its result can choose files. */
public sealed interface FunctionTrait {
    /** From a date or timestamp to another, both as numbers. The result never falls as the argument rises, except where clocks change. */
    record Rising() implements FunctionTrait {}
}
