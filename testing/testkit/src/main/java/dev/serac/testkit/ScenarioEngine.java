package dev.serac.testkit;

import java.util.List;

/** A SQL engine that plays scenarios, opened on a warehouse whose catalog is named {@code prod}. */
public interface ScenarioEngine {
    /** The engine turned a statement down with a message. Any other exception is a crash. */
    final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Refused(String message, Throwable cause) {
            super(message, cause);
        }
    }

    /** Runs statements in one session, and gives the rows of all of them. Values are those that {@link Answers#canonical} takes. */
    List<List<Object>> run(List<String> statements);
}
