package dev.serac.format.internal.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.serac.error.DamagedFileException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.Limits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;

/** The codecs of metadata files, manifests and Puffin files. */
public final class Compression {
    /** Longer content is measured before it is kept. */
    private static final int USUAL_BYTES = 32 << 20;

    private Compression() {}

    public static byte[] gzip(byte[] bytes) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compressed.toByteArray();
    }

    /** Goes by the content, since writers name gzipped files in several ways. */
    public static byte[] gunzipIfNeeded(byte[] bytes, String location) {
        return bytes.length > 2 && bytes[0] == 0x1F && bytes[1] == (byte) 0x8B
                ? decompress("gzip", bytes, location)
                : bytes;
    }

    public static byte[] decompress(String codec, byte[] bytes, String location) {
        if (codec.equals("null")) {
            return bytes;
        }
        try {
            long length;
            try (InputStream in = open(codec, bytes, location)) {
                byte[] content = readUpTo(in, 6L * bytes.length, USUAL_BYTES);
                if (content.length < USUAL_BYTES) {
                    return content;
                }
                length = content.length + countRest(in);
            }
            if (length > Limits.DECOMPRESSED_BYTES) {
                throw new DamagedFileException(
                        location,
                        "its " + codec + " data swells to more than " + (Limits.DECOMPRESSED_BYTES >> 30) + " GB");
            }
            try (InputStream in = open(codec, bytes, location)) {
                return readUpTo(in, length, (int) length);
            }
        } catch (IOException e) {
            throw new DamagedFileException(location, "its " + codec + " data cannot be decompressed", e);
        }
    }

    static byte[] deflate(byte[] bytes, int length) {
        Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(compressed, deflater, 8192)) {
            out.write(bytes, 0, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        return compressed.toByteArray();
    }

    private static InputStream open(String codec, byte[] bytes, String location) throws IOException {
        InputStream in = new ByteArrayInputStream(bytes);
        int buffer = Math.max(1, Math.min(bytes.length, 1 << 16));
        return switch (codec) {
            case "gzip" -> new GZIPInputStream(in, buffer);
            case "deflate" ->
                new InflaterInputStream(in, new Inflater(true), buffer) {
                    @Override
                    public void close() {
                        inf.end();
                    }
                };
            default -> Rare.open(codec, in, location);
        };
    }

    private static byte[] readUpTo(InputStream in, long guess, int most) throws IOException {
        byte[] out = new byte[(int) Math.min(most, Math.max(1024, guess))];
        int length = in.readNBytes(out, 0, out.length);
        while (length == out.length && length < most) {
            out = Arrays.copyOf(out, (int) Math.min(most, 2L * length));
            length += in.readNBytes(out, length, out.length - length);
        }
        return length == out.length ? out : Arrays.copyOf(out, length);
    }

    /** The length of the rest, as far as it takes to pass the limit. */
    private static long countRest(InputStream in) throws IOException {
        byte[] buffer = new byte[1 << 16];
        long length = 0;
        for (int read = 0; read >= 0 && length <= Limits.DECOMPRESSED_BYTES; read = in.read(buffer)) {
            length += read;
        }
        return length;
    }

    /** A class of its own, so that these libraries load only for a file that needs them. */
    private static final class Rare {
        static InputStream open(String codec, InputStream in, String location) throws IOException {
            return switch (codec) {
                case "zstd", "zstandard" -> new ZstdInputStreamNoFinalizer(in);
                case "snappy" -> new SnappyCompressorInputStream(in, 1 << 16);
                case "lz4" -> new FramedLZ4CompressorInputStream(in);
                case "bzip2" -> new BZip2CompressorInputStream(in);
                default ->
                    throw new UnsupportedFeatureException(
                            location + " is compressed with '" + codec + "', which Serac does not support.");
            };
        }
    }
}
