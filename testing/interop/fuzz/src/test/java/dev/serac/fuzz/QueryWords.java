package dev.serac.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.dialect.internal.function.Functions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Queries as the numbers of their words. A changed byte is then another word, so that many inputs get past the parser to the analyser. */
final class QueryWords {
    /** An input that starts with another byte is plain text. */
    private static final byte MARK = 0;

    /** A byte from here on takes the next one too. */
    private static final int SHORT_CODES = 240;

    private static final List<String> QUERIES = read();
    private static final List<String> WORDS = Stream.concat(
                    QUERIES.stream().flatMap(query -> Stream.of(query.split(" "))),
                    Functions.names().values().stream().flatMap(List::stream))
            .distinct()
            .toList();

    private QueryWords() {}

    static List<byte[]> sound() {
        return QUERIES.stream().map(QueryWords::encode).toList();
    }

    static String decode(byte[] input) {
        if (input.length == 0 || input[0] != MARK) {
            return new String(input, UTF_8);
        }
        StringJoiner text = new StringJoiner(" ");
        for (int at = 1; at < input.length; at++) {
            int code = Byte.toUnsignedInt(input[at]);
            if (code >= SHORT_CODES && at + 1 < input.length) {
                code = ((code - SHORT_CODES) << Byte.SIZE) | Byte.toUnsignedInt(input[++at]);
            }
            text.add(WORDS.get(code % WORDS.size()));
        }
        return text.toString();
    }

    private static byte[] encode(String query) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(MARK);
        for (String word : query.split(" ")) {
            int code = WORDS.indexOf(word);
            if (code >= SHORT_CODES) {
                out.write(SHORT_CODES + (code >> Byte.SIZE));
            }
            out.write(code);
        }
        return out.toByteArray();
    }

    private static List<String> read() {
        try (InputStream in = QueryWords.class.getResourceAsStream("queries.txt")) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
