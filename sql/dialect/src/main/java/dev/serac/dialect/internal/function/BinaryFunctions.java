package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.function.StringFunctions.known;
import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;

import dev.serac.dialect.internal.function.text.Aes;
import dev.serac.dialect.internal.function.text.Encodings;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** Functions between text and bytes, and ciphers. */
final class BinaryFunctions {
    static final String NAMES =
            "hex unhex base64 unbase64 encode decode to_binary try_to_binary is_valid_utf8 make_valid_utf8"
                    + " validate_utf8 try_validate_utf8 aes_encrypt aes_decrypt try_aes_decrypt";

    private static final Typed.Literal EMPTY = Typed.Literal.of("");
    private static final Typed.Literal GCM = Typed.Literal.of("GCM");
    private static final Typed.Literal DEFAULT = Typed.Literal.of("DEFAULT");

    private BinaryFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "hex" -> call.takes(BIGINT.or(BINARY).or(STRING)).sql(STRING, "hex({0})");
            case "unhex" ->
                call.takes(STRING).sql(BINARY, "unhex(CASE WHEN regexp_full_match({0}, '[0-9A-Fa-f]*') THEN {0} END)");
            case "base64" ->
                call.takes(BINARY).java(STRING, in -> Base64.getMimeEncoder().encodeToString(in.bytes(0)));
            case "unbase64" -> call.takes(STRING).java(BINARY, in -> Encodings.fromMime(in.text(0)));
            case "encode" ->
                known(call.takes(STRING, STRING), 1) instanceof String charset && charset.equalsIgnoreCase("utf-8")
                        ? call.sql(BINARY, "encode({0})")
                        : call.java(BINARY, in -> Encodings.encode(in.text(0), in.text(1)));
            case "decode" ->
                call.atLeast(2).size() > 2
                        ? lookUp(call)
                        : call.takes(BINARY, STRING)
                                .java(
                                        STRING,
                                        in -> Encodings.decode(
                                                in.bytes(0), in.text(1), ErrorCode.MALFORMED_CHARACTER_CODING));
            case "to_binary", "try_to_binary" -> toBinary(call.takesUpTo(1, STRING, STRING));
            case "is_valid_utf8" ->
                Typed.sql(
                        BOOLEAN,
                        "CASE WHEN {0} IS NOT NULL THEN {1} IS NOT NULL END",
                        call.count(1, 1).get(0),
                        call.other("try_validate_utf8", call.get(0)));
            // The engine's text is always valid.
            case "make_valid_utf8", "validate_utf8", "try_validate_utf8" ->
                call.takes(STRING.or(BINARY)).type(0) == STRING
                        ? call.get(0)
                        : call.name().startsWith("make")
                                ? call.java(STRING, in -> Encodings.mended(in.bytes(0)))
                                : call.javaOrTry(
                                        STRING,
                                        in -> Encodings.decode(in.bytes(0), "UTF-8", ErrorCode.INVALID_UTF8_STRING));
            case "aes_encrypt" ->
                call.defaults(2, GCM, DEFAULT, EMPTY, EMPTY)
                        .takes(BINARY, BINARY, STRING, STRING, BINARY, BINARY)
                        .java(
                                BINARY,
                                in -> Aes.of(in.text(2), in.text(3))
                                        .encrypt(in.bytes(0), in.bytes(1), in.bytes(4), in.bytes(5)));
            case "aes_decrypt", "try_aes_decrypt" ->
                call.defaults(2, GCM, DEFAULT, EMPTY)
                        .takes(BINARY, BINARY, STRING, STRING, BINARY)
                        .javaOrTry(
                                BINARY,
                                in -> Aes.of(in.text(2), in.text(3)).decrypt(in.bytes(0), in.bytes(1), in.bytes(4)));
            default -> throw call.notOfFamily();
        };
    }

    private static Typed toBinary(Call call) {
        Object format = call.size() == 1 ? "hex" : call.constant(1);
        return switch (format instanceof String name ? name.toLowerCase(Locale.ROOT) : "") {
            case "hex" -> call.javaOrTry(BINARY, in -> Encodings.fromHex(in.text(0)));
            case "base64" -> call.javaOrTry(BINARY, in -> Encodings.fromBase64(in.text(0)));
            case "utf-8", "utf8" -> call.sql(BINARY, "encode({0})");
            default -> {
                if (format != null && call.name().equals("to_binary")) {
                    throw call.mismatch("its format must be 'hex', 'base64' or 'utf-8'");
                }
                yield Typed.Literal.nullOf(BINARY);
            }
        };
    }

    /** The other {@code decode}: a value, pairs of a choice and its result, and perhaps a result for all else. */
    private static Typed lookUp(Call call) {
        return Lambdas.let(call.get(0), value -> {
            List<Typed> branches = new ArrayList<>();
            for (int i = 1; i + 1 < call.size(); i += 2) {
                branches.add(call.other("<=>", value, call.get(i)));
                branches.add(call.get(i + 1));
            }
            branches.add(call.size() % 2 == 0 ? call.get(call.size() - 1) : Typed.Literal.nullOf(STRING));
            return call.other("case", branches.toArray(Typed[]::new));
        });
    }
}
