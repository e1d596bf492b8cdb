package dev.serac.format.internal.value;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class Sha256Test {
    /** The example of FIPS 180. Stored secrets and idempotency keys rely on these staying the same. */
    @Test
    void hashesAsTheStandardSays() {
        assertThat(Sha256.of("abc")).isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assertThat(Sha256.fingerprint(new byte[] {'a'}, new byte[] {'b', 'c'}))
                .isEqualTo(Sha256.fingerprint("abc"))
                .isEqualTo("ba7816bf8f01cfea414140de5dae2223");
    }
}
