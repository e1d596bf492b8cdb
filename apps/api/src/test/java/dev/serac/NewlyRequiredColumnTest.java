package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.CommitConflictException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NewlyRequiredColumnTest {
    @Test
    void aNullDoesNotLandInAColumnThatBecameRequiredMeanwhile(@TempDir Path warehouse) {
        try (Serac serac = Serac.builder(warehouse).notices(notice -> {}).open();
                Session writer = serac.session()) {
            serac.execute("CREATE TABLE t (id INT)");
            writer.execute("BEGIN; INSERT INTO t VALUES (NULL)");
            serac.execute("ALTER TABLE t ALTER COLUMN id SET NOT NULL");

            assertThatThrownBy(writer::commit)
                    .isInstanceOf(CommitConflictException.class)
                    .hasMessageContaining("'id'");
            assertThat(serac.table("t").snapshots()).isEmpty();
        }
    }
}
