package dev.serac.format.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.schema.Types;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Stored strings that are not UTF-8, which Spark writes when it is given such bytes. Between files such a value is {@link Bytes}.
 * DuckDB holds only valid text, so there each stray byte is escaped as a code point that Unicode has not assigned.
 */
public final class RawText {
    /** A regular expression for one escape. */
    public static final String ESCAPES = "[\\x{DFE80}-\\x{DFEFF}]";

    /** DuckDB takes a variant that is only a null for SQL's NULL. So there a variant with this string stands in for it. */
    public static final String VARIANT_NULL = "serac-variant-null-5f0c9d1e7b3a4c68";

    public static final String VARIANT_NULL_JSON = '"' + VARIANT_NULL + '"';

    /** Plus a byte from 0x80 on. The others are always valid. */
    private static final int ESCAPE = 0xDFE00;

    private static final char ESCAPE_START = Character.highSurrogate(ESCAPE);

    private RawText() {}

    /** A {@link String} if the bytes are UTF-8, and else the bytes. */
    public static Object of(byte[] bytes) {
        return ValueBytes.decode(Types.STRING, bytes) instanceof String text ? text : Bytes.wrap(bytes);
    }

    /** With U+FFFD for stray bytes, as Spark shows them. */
    public static String shown(Object value) {
        return value instanceof Bytes bytes ? new String(bytes.array(), UTF_8) : (String) value;
    }

    /** The text of a variant, or of a value that has variants, with {@code null} for each stand-in. */
    public static String withVariantNulls(String text) {
        return text.replace(VARIANT_NULL_JSON, "null").replace(VARIANT_NULL, "null");
    }

    /** Whether a text has a code point that serves as an escape. */
    public static boolean hasEscape(String text) {
        return text.indexOf(ESCAPE_START) >= 0 && text.codePoints().anyMatch(RawText::isEscape);
    }

    private static boolean isEscape(int point) {
        return point >= ESCAPE + 0x80 && point <= ESCAPE + 0xFF;
    }

    public static String escape(Bytes bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes.array());
        CharBuffer out = CharBuffer.allocate(2 * in.remaining());
        CharsetDecoder decoder = UTF_8.newDecoder();
        while (decoder.decode(in, out, true).isError()) {
            out.put(Character.toChars(ESCAPE + Byte.toUnsignedInt(in.get())));
        }
        return out.flip().toString();
    }

    /** As {@link #of} gave it before {@link #escape}. */
    public static Object unescape(String text) {
        if (text.indexOf(ESCAPE_START) < 0) {
            return text;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        text.codePoints().forEach(point -> {
            if (isEscape(point)) {
                bytes.write(point - ESCAPE);
            } else {
                bytes.writeBytes(Character.toString(point).getBytes(UTF_8));
            }
        });
        // Escapes never spell valid text, so those that do are the characters themselves.
        return of(bytes.toByteArray()) instanceof Bytes raw ? raw : text;
    }
}
