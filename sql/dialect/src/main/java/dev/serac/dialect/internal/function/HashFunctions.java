package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.function.StringFunctions.known;
import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;

import dev.serac.dialect.internal.function.text.ValueHash;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.schema.Types;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.commons.codec.digest.DigestUtils;

/** Digests and hashes. */
final class HashFunctions {
    static final String NAMES = "md5 sha sha1 sha2 crc32 hash xxhash64";

    static final long SEED = 42;

    private HashFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "md5" -> digested(call.count(1, 1)).sql(STRING, "md5({0})");
            case "sha", "sha1" -> digested(call.count(1, 1)).sql(STRING, "sha1({0})");
            case "sha2" ->
                known(call.count(2, 2).expect(1, INT), 1) instanceof Long bits && (bits == 0 || bits == 256)
                        ? digested(call).sql(STRING, "sha256({0})")
                        : call.expect(0, BINARY).java(STRING, in -> switch (in.integer(1)) {
                            case 0, 224, 256, 384, 512 ->
                                HexFormat.of()
                                        .formatHex(
                                                DigestUtils.getDigest("SHA-" + (in.whole(1) == 0 ? 256 : in.whole(1)))
                                                        .digest(in.bytes(0)));
                            default -> null;
                        });
            case "crc32" ->
                call.takes(BINARY).java(BIGINT, in -> {
                    CRC32 sum = new CRC32();
                    sum.update(in.bytes(0));
                    return sum.getValue();
                });
            case "hash" -> hash(call, INT, ValueHash.MURMUR3);
            case "xxhash64" -> hash(call, BIGINT, ValueHash.XXHASH64);
            default -> throw call.notOfFamily();
        };
    }

    /** DuckDB digests the bytes of a text without a cast. */
    private static Call digested(Call call) {
        return call.type(0) == STRING ? call : call.expect(0, BINARY);
    }

    static DataType hashable(Call call, DataType type) {
        // Spark reads a UUID as text, which is how it comes here.
        if (type.contains(part -> part instanceof DataType.MapOf
                || part == VARIANT
                || (part instanceof DataType.Extra extra && !extra.iceberg().equals(Types.UUID)))) {
            throw call.mismatch("values of the type " + type + " have no hash");
        } else if (type.contains(part -> part == INTERVAL)) {
            // Spark counts its days in some plans and not in others.
            throw call.unsupported(call.name() + " of an interval with both months and days");
        }
        return type;
    }

    private static Typed hash(Call call, DataType result, ValueHash algorithm) {
        List<DataType> types = call.atLeast(1).values().stream()
                .map(value -> hashable(call, value.type()))
                .toList();
        return call.javaTakingNulls(result, in -> {
            long hash = SEED;
            for (int i = 0; i < in.size(); i++) {
                hash = algorithm.of(types.get(i), in.get(i), hash);
            }
            return hash;
        });
    }
}
