package dev.serac.dialect.internal.function.text;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Locale;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The modes of AES. A message starts with its initialisation vector. */
public enum Aes {
    ECB("PKCS", 0),
    CBC("PKCS", 16),
    GCM("NONE", 12);

    private static final SecureRandom RANDOM = new SecureRandom();

    private final String padding;
    private final int vectorLength;

    Aes(String padding, int vectorLength) {
        this.padding = padding;
        this.vectorLength = vectorLength;
    }

    public static Aes of(String mode, String padding) {
        return Arrays.stream(values())
                .filter(known -> known.name().equals(mode.toUpperCase(Locale.ROOT))
                        && (padding.equalsIgnoreCase("DEFAULT") || padding.equalsIgnoreCase(known.padding)))
                .findFirst()
                .orElseThrow(() -> invalid("AES has no mode " + mode + " with the padding " + padding
                        + ". Use GCM with NONE, or CBC or ECB with PKCS."));
    }

    /** @param given the initialisation vector, or empty for a random one */
    public byte[] encrypt(byte[] plain, byte[] key, byte[] given, byte[] associated) {
        byte[] vector = given.length == 0 ? new byte[vectorLength] : given;
        if (given.length == 0) {
            RANDOM.nextBytes(vector);
        }
        byte[] secret = run(Cipher.ENCRYPT_MODE, plain, key, vector, associated);
        return ByteBuffer.allocate(vector.length + secret.length)
                .put(vector)
                .put(secret)
                .array();
    }

    public byte[] decrypt(byte[] message, byte[] key, byte[] associated) {
        if (message.length < vectorLength + (this == GCM ? 16 : 0)) {
            throw invalid("The message is too short for AES in the mode " + this + ".");
        }
        return run(
                Cipher.DECRYPT_MODE,
                Arrays.copyOfRange(message, vectorLength, message.length),
                key,
                Arrays.copyOf(message, vectorLength),
                associated);
    }

    private byte[] run(int direction, byte[] input, byte[] key, byte[] vector, byte[] associated) {
        if (key.length != 16 && key.length != 24 && key.length != 32) {
            throw invalid("A key of AES has 16, 24 or 32 bytes, and this one has " + key.length + ".");
        } else if (vector.length != vectorLength) {
            throw invalid("The initialisation vector of the mode " + this + " has " + vectorLength + " bytes.");
        } else if (associated.length > 0 && this != GCM) {
            throw invalid("Only the mode GCM takes additional authenticated data.");
        }
        try {
            Cipher cipher = Cipher.getInstance("AES/" + this + (this == GCM ? "/NoPadding" : "/PKCS5Padding"));
            cipher.init(
                    direction,
                    new SecretKeySpec(key, "AES"),
                    this == GCM ? new GCMParameterSpec(128, vector) : this == CBC ? new IvParameterSpec(vector) : null);
            if (associated.length > 0) {
                cipher.updateAAD(associated);
            }
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_PARAMETER_VALUE,
                    "AES failed, so check the key and the mode: " + e.getMessage(),
                    e);
        }
    }

    private static InvalidInputException invalid(String message) {
        return new InvalidInputException(ErrorCode.INVALID_PARAMETER_VALUE, message);
    }
}
