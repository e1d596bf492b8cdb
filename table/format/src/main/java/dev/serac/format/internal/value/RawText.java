package dev.serac.format.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.schema.Types;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Stored strings that are not UTF-8, which Spark writes when it is given such bytes. Between files such a value is {@link Bytes}.
 * DuckDB holds only valid text, so there each stray byte is escaped as a character for private use.
 */
public final class RawText {
    /** A regular expression for one escape. */
    public static final String ESCAPES = "[\\x{10FE80}-\\x{10FEFF}]";

    /** Plus a byte from 0x80 on. The others are always valid. */
    private static final int ESCAPE = 0x10FE00;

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
            if (point >= ESCAPE + 0x80 && point <= ESCAPE + 0xFF) {
                bytes.write(point - ESCAPE);
            } else {
                bytes.writeBytes(Character.toString(point).getBytes(UTF_8));
            }
        });
        // Escapes never spell valid text, so those that do are the characters themselves.
        return of(bytes.toByteArray()) instanceof Bytes raw ? raw : text;
    }
}
