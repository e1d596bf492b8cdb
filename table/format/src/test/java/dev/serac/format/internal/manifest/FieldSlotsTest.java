package dev.serac.format.internal.manifest;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.DamagedFileException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FieldSlotsTest {
    private static final int SPLIT_OFFSETS = 132;

    @Test
    void aNullInAListIsDamage() {
        FieldSlots slots = new FieldSlots(ManifestSchemas.entry(2, List.of()), "m.avro");
        slots.set(SPLIT_OFFSETS, Arrays.asList(4L, null));
        assertThatThrownBy(() -> slots.list(SPLIT_OFFSETS))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContainingAll("m.avro", "split_offsets", "null");
    }
}
