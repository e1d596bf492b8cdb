package dev.serac.server.internal.rest.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.value.Sha256;
import java.util.stream.Stream;

/** Short, stable fingerprints. */
final class Digest {
    private Digest() {}

    static String of(String... texts) {
        return of(new byte[0], texts);
    }

    static String of(byte[] content, String... texts) {
        String delimited =
                Stream.of(texts).map(text -> text.length() + ":" + text).collect(joining());
        return Sha256.fingerprint(delimited.getBytes(UTF_8), content);
    }
}
