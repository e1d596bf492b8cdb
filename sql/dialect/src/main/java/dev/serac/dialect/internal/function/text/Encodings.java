package dev.serac.dialect.internal.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Between text and bytes. Each method fails on what is malformed. */
public final class Encodings {
    private static final List<String> CHARSETS =
            List.of("iso-8859-1", "us-ascii", "utf-16", "utf-16be", "utf-16le", "utf-32", "utf-8");
    private static final Pattern WHITE_SPACE = Pattern.compile("\\p{javaWhitespace}");

    private Encodings() {}

    public static byte[] encode(String text, String charset) {
        try {
            ByteBuffer bytes = named(charset).newEncoder().encode(CharBuffer.wrap(text));
            byte[] encoded = new byte[bytes.remaining()];
            bytes.get(encoded);
            return encoded;
        } catch (CharacterCodingException e) {
            throw new InvalidInputException(
                    ErrorCode.MALFORMED_CHARACTER_CODING, "The text has a character that " + charset + " lacks.", e);
        }
    }

    public static String decode(byte[] bytes, String charset, ErrorCode ifMalformed) {
        try {
            return Regexes.wellFormed(
                    named(charset).newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException e) {
            throw new InvalidInputException(ifMalformed, "The bytes are no text in " + charset + ".", e);
        }
    }

    /** Each piece that is not UTF-8 becomes U+FFFD. Java would take the three bytes of a surrogate for one piece, and Spark does not. */
    public static String mended(byte[] bytes) {
        byte[] copy = bytes.clone();
        for (int i = 1; i < copy.length; i++) {
            if (copy[i - 1] == (byte) 0xED && (copy[i] & 0xE0) == 0xA0) {
                copy[i - 1] = (byte) 0xFF;
            }
        }
        return new String(copy, UTF_8);
    }

    /** An odd digit at the start is a byte of its own. */
    public static byte[] fromHex(String text) {
        if (!text.chars().allMatch(HexFormat::isHexDigit)) {
            throw malformed(text, "hex");
        }
        return HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text);
    }

    /** Passes over the characters that base64 does not have. */
    public static byte[] fromMime(String text) {
        try {
            return Base64.getMimeDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw malformed(text, "base64");
        }
    }

    /** Passes over white space alone. */
    public static byte[] fromBase64(String text) {
        try {
            Base64.getDecoder().decode(WHITE_SPACE.matcher(text).replaceAll(""));
        } catch (IllegalArgumentException e) {
            throw malformed(text, "base64");
        }
        return fromMime(text);
    }

    private static InvalidInputException malformed(String text, String format) {
        return new InvalidInputException(
                ErrorCode.CONVERSION_INVALID_INPUT,
                "'" + text + "' is not " + format + ". try_to_binary gives NULL for such text.");
    }

    private static Charset named(String name) {
        if (!CHARSETS.contains(name.toLowerCase(Locale.ROOT))) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_PARAMETER_VALUE,
                    "Unknown character set '" + name + "'. Use one of " + String.join(", ", CHARSETS) + ".");
        }
        return Charset.forName(name);
    }
}
