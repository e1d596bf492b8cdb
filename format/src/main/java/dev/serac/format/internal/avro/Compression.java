package dev.serac.format.internal.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.serac.error.DamagedFileException;
import dev.serac.error.UnsupportedFeatureException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;

/** The codecs of metadata files, manifests and Puffin files. */
public final class Compression {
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
            if (codec.equals("deflate")) {
                return inflate(bytes);
            }
            try (InputStream in = codec.equals("gzip")
                    ? new GZIPInputStream(new ByteArrayInputStream(bytes))
                    : Rare.open(codec, new ByteArrayInputStream(bytes), location)) {
                return in.readAllBytes();
            }
        } catch (IOException | DataFormatException e) {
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

    private static byte[] inflate(byte[] bytes) throws DataFormatException {
        Inflater inflater = new Inflater(true);
        try {
            inflater.setInput(bytes);
            byte[] out = new byte[Math.max(1024, bytes.length * 6)];
            int length = 0;
            while (!inflater.finished()) {
                if (length == out.length) {
                    out = Arrays.copyOf(out, length * 2);
                }
                int count = inflater.inflate(out, length, out.length - length);
                if (count == 0 && !inflater.finished()) {
                    throw new DataFormatException("the data ends early");
                }
                length += count;
            }
            return Arrays.copyOf(out, length);
        } finally {
            inflater.end();
        }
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
