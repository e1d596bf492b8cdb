package dev.serac.sql.internal;

/** A statement that has been parsed. It may be run more than once. */
public interface Statement {
    Outcome run(Execution execution);
}
