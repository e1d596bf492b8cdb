package dev.serac.format.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.DamagedFileException;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void anExponentThatNoDecimalHoldsIsDamage() {
        assertThatThrownBy(() -> Json.parse("{\"a\": 63E47745601992784093}".getBytes(UTF_8), "v1.json"))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContainingAll("v1.json", "exponent");
    }
}
