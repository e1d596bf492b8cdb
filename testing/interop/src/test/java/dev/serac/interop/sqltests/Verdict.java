package dev.serac.interop.sqltests;

/** How Serac's answer to one statement stands to Spark's. */
enum Verdict {
    SAME_ROWS("The same names, types and rows"),
    BOTH_RUN("Both run it, and it gives no rows"),
    BOTH_FAIL("Both fail on a value"),
    BOTH_REFUSE("Both refuse it"),
    REFUSED("Only Serac refuses it, or what it depends on"),
    ONLY_SPARK_REFUSES("Only Spark refuses it"),
    OWN_FORM("DESCRIBE, SHOW or EXPLAIN, in Serac's own form"),
    LISTED("Another answer, for a listed reason"),
    DIFFERENT("Different"),
    USER_FUNCTION("Left out: a function in Python or Scala"),
    LEGACY_SETTING("Left out: a legacy setting, or ANSI mode off"),
    COLLATION("Left out: a collation");

    final String meaning;

    Verdict(String meaning) {
        this.meaning = meaning;
    }

    boolean isSame() {
        return compareTo(BOTH_REFUSE) <= 0;
    }

    boolean isLeftOut() {
        return compareTo(USER_FUNCTION) >= 0;
    }
}
