package dev.serac.services;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The first line and the headers of an HTTP/1.1 message, as they were sent, so that signatures stay valid. */
record HttpHead(String firstLine, List<String> lines) {
    private static final Set<String> OF_ONE_HOP =
            Set.of("connection", "keep-alive", "expect", "upgrade", "http2-settings");

    static HttpHead read(InputStream in) throws IOException {
        String first = line(in);
        List<String> lines = new ArrayList<>();
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            lines.add(line);
        }
        return new HttpHead(first, lines);
    }

    String word(int index) {
        return firstLine.split(" ")[index];
    }

    /** By lower-case name. */
    Map<String, String> headers() {
        Map<String, String> headers = new TreeMap<>();
        lines.forEach(line ->
                headers.put(nameOf(line), line.substring(line.indexOf(':') + 1).strip()));
        return headers;
    }

    /** The body of a request, with its chunks' framing if it has any. */
    byte[] readBody(InputStream in) throws IOException {
        if (!headers().containsKey("transfer-encoding")) {
            return in.readNBytes(Integer.parseInt(headers().getOrDefault("content-length", "0")));
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        int size;
        do {
            String line = line(in);
            size = Integer.parseInt(line.split(";")[0], 16);
            body.write((line + "\r\n").getBytes(ISO_8859_1));
            body.write(in.readNBytes(size + 2));
        } while (size > 0);
        return body.toByteArray();
    }

    /** For a connection that carries this message alone. */
    byte[] toBytes() {
        StringBuilder text = new StringBuilder(firstLine).append("\r\n");
        lines.stream()
                .filter(line -> !OF_ONE_HOP.contains(nameOf(line)))
                .forEach(line -> text.append(line).append("\r\n"));
        return text.append("Connection: close\r\n\r\n").toString().getBytes(ISO_8859_1);
    }

    private static String nameOf(String line) {
        return line.substring(0, line.indexOf(':')).toLowerCase(Locale.ROOT);
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
