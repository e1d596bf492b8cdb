package dev.serac.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.Table;
import dev.serac.maintenance.Verify;
import java.util.List;

/** Asserts that verifying finds nothing, and leaves nothing out. */
public final class Soundness {
    private Soundness() {}

    /** Every snapshot of every table, with its data. A scenario may have dropped its namespace. */
    public static void assertAllSound(Serac serac, String namespace) {
        for (String table :
                serac.listNamespaces().contains(namespace) ? serac.listTables(namespace) : List.<String>of()) {
            assertSound(serac.table(namespace + ".`" + table + "`"));
        }
    }

    public static void assertSound(Table table) {
        Verify.Result result = table.verify().deep(true).execute();
        assertThat(result.findings()).as("findings in %s", table.name()).isEmpty();
        assertThat(result.unchecked()).as("left out of %s", table.name()).isEmpty();
    }
}
