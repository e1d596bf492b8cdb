package dev.serac.format.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256 hashes, in lower-case hex. */
public final class Sha256 {
    private static final int FINGERPRINT_DIGITS = 32;

    private Sha256() {}

    public static String of(String text) {
        return of(text.getBytes(UTF_8));
    }

    /** The first 128 bits of the hash of the parts, laid end to end. That is short enough for a name or a tag. */
    public static String fingerprint(byte[]... parts) {
        return of(parts).substring(0, FINGERPRINT_DIGITS);
    }

    public static String fingerprint(String text) {
        return fingerprint(text.getBytes(UTF_8));
    }

    private static String of(byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (byte[] part : parts) {
                digest.update(part);
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }
}
