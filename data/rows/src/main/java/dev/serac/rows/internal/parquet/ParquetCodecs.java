package dev.serac.rows.internal.parquet;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.github.luben.zstd.Zstd;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.TableProperties;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Compresses pages. Parquet's own factory would start Hadoop's configuration and look for its native libraries. */
final class ParquetCodecs implements CompressionCodecFactory {
    private static final int ZSTD_DEFAULT_LEVEL = 3;

    private final @Nullable Integer level;

    /** @param level null for the codec's default */
    ParquetCodecs(@Nullable Integer level) {
        this.level = level;
    }

    /** The codec that a table asks for, once it is known to work at the level. */
    CompressionCodecName writable(String name) {
        if (name.equals("brotli")) {
            throw new UnsupportedFeatureException(
                    "Serac does not write Parquet with the codec 'brotli' from Java rows. Set "
                            + TableProperties.PARQUET_CODEC.name() + " to zstd, gzip, snappy, lz4 or uncompressed.");
        }
        if (name.equals("gzip")
                && level != null
                && (level < Deflater.DEFAULT_COMPRESSION || level > Deflater.BEST_COMPRESSION)) {
            throw new InvalidInputException(
                    "'" + TableProperties.PARQUET_LEVEL.name() + "' must be from 0 to 9 for gzip, not " + level + ".");
        }
        // Parquet has deprecated its first LZ4 codec, whose framing readers disagree on.
        return name.equals("lz4")
                ? CompressionCodecName.LZ4_RAW
                : CompressionCodecName.valueOf(name.toUpperCase(Locale.ROOT));
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return new Codec(codec);
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return new Codec(codec);
    }

    @Override
    public void release() {}

    private static byte[] bytesOf(BytesInput input) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(Math.toIntExact(input.size()));
        input.writeAllTo(bytes);
        return bytes.toByteArray();
    }

    private static byte[] readAll(InputStream stream) throws IOException {
        try (stream) {
            return stream.readAllBytes();
        }
    }

    /** Hadoop's framing: blocks with their plain length, each of chunks with their packed length. */
    private static byte[] framedLz4(byte[] packed, int size) {
        byte[] plain = new byte[size];
        ByteBuffer frames = ByteBuffer.wrap(packed);
        int done = 0;
        while (done < size) {
            int blockEnd = done + frames.getInt();
            while (done < blockEnd) {
                int length = frames.getInt();
                done += LZ4Factory.safeInstance()
                        .safeDecompressor()
                        .decompress(packed, frames.position(), length, plain, done);
                frames.position(frames.position() + length);
            }
        }
        return plain;
    }

    private final class Codec implements BytesInputCompressor, BytesInputDecompressor {
        private final CompressionCodecName name;

        Codec(CompressionCodecName name) {
            this.name = name;
        }

        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            return switch (name) {
                case UNCOMPRESSED -> page;
                case ZSTD -> BytesInput.from(Zstd.compress(bytesOf(page), level == null ? ZSTD_DEFAULT_LEVEL : level));
                case SNAPPY -> BytesInput.from(Snappy.compress(bytesOf(page)));
                case LZ4_RAW ->
                    BytesInput.from(LZ4Factory.safeInstance().fastCompressor().compress(bytesOf(page)));
                case GZIP -> gzip(page);
                default -> throw unsupported();
            };
        }

        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            if (name == CompressionCodecName.UNCOMPRESSED || size == 0) {
                return size == 0 ? BytesInput.empty() : page;
            }
            byte[] packed = bytesOf(page);
            byte[] plain = switch (name) {
                case ZSTD -> Zstd.decompress(packed, size);
                case SNAPPY -> Snappy.uncompress(packed);
                case LZ4_RAW -> LZ4Factory.safeInstance().safeDecompressor().decompress(packed, size);
                case LZ4 -> framedLz4(packed, size);
                case GZIP -> readAll(new GZIPInputStream(new ByteArrayInputStream(packed)));
                case BROTLI -> {
                    if (!Brotli4jLoader.isAvailable()) {
                        throw unsupported();
                    }
                    yield readAll(new BrotliInputStream(new ByteArrayInputStream(packed)));
                }
                default -> throw unsupported();
            };
            if (plain.length != size) {
                throw new IOException("a page has " + plain.length + " bytes, where its header records " + size);
            }
            return BytesInput.from(plain);
        }

        @Override
        public void decompress(ByteBuffer input, int packedSize, ByteBuffer output, int size) throws IOException {
            byte[] packed = new byte[packedSize];
            input.get(packed);
            output.put(bytesOf(decompress(BytesInput.from(packed), size)));
        }

        @Override
        public CompressionCodecName getCodecName() {
            return name;
        }

        @Override
        public void release() {}

        private BytesInput gzip(BytesInput page) throws IOException {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (GZIPOutputStream stream = new GZIPOutputStream(packed) {
                {
                    def.setLevel(level == null ? Deflater.DEFAULT_COMPRESSION : level);
                }
            }) {
                stream.write(bytesOf(page));
            }
            return BytesInput.from(packed.toByteArray());
        }

        private UnsupportedFeatureException unsupported() {
            return new UnsupportedFeatureException(
                    "Serac does not support the Parquet codec " + name + " on this machine.");
        }
    }
}
