package dev.serac.server.internal.access;

import dev.serac.format.internal.value.Sha256;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Secrets and tokens are 256 random bits that nobody chooses, so a quick hash hides them as well as a slow one would. */
final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** @param prefix tells people and secret scanners what it is */
    static String generate(String prefix) {
        byte[] bits = new byte[32];
        RANDOM.nextBytes(bits);
        return prefix + HexFormat.of().formatHex(bits);
    }

    static String hash(String secret) {
        return Sha256.of(secret);
    }
}
