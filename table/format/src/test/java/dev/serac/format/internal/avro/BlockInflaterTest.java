package dev.serac.format.internal.avro;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** zlib is the judge. */
class BlockInflaterTest {
    private static final int MARGIN = 16;

    private final Random random = new Random(1);

    /** For so long a file, libdeflate is used. */
    @AutoClose
    private final BlockInflater inflater = new BlockInflater(1 << 30);

    @Test
    void readsWhatZlibWritesAtEveryLevelAndStrategy() {
        for (int i = 0; i < 300; i++) {
            byte[] content = content(random.nextInt(i % 10 == 0 ? 150_000 : 3000));
            assertThat(Arrays.equals(ours(deflate(content, i % 10, i / 10 % 3)), content))
                    .as("case %d", i)
                    .isTrue();
        }
    }

    @Test
    void acceptsDamagedDataOnlyAsZlibDoes() {
        int accepted = 0;
        int declined = 0;
        for (int i = 0; i < 200; i++) {
            byte[] sound = deflate(content(random.nextInt(1500)), i % 10, i / 10 % 3);
            for (int damage = 0; damage < 50; damage++) {
                byte[] damaged =
                        Arrays.copyOf(sound, damage % 10 == 0 ? 1 + random.nextInt(sound.length) : sound.length);
                // Most rules are about the start of a block.
                int reach = Math.min(damaged.length, damage % 2 == 0 ? 40 : damaged.length);
                damaged[random.nextInt(reach)] ^= (byte) (1 << random.nextInt(8));
                byte[] ours = ours(damaged);
                if (ours == null) {
                    declined++;
                } else {
                    assertThat(Arrays.equals(ours, zlib(damaged)))
                            .as("case %d", i)
                            .isTrue();
                    accepted++;
                }
            }
        }
        assertThat(Math.min(accepted, declined)).isGreaterThan(1000);
    }

    @Test
    void declinesWhatSwellsBeyondItsLimit() {
        assertThat(ours(deflate(new byte[2 << 20], 6, 0))).hasSize(2 << 20);
        assertThat(ours(deflate(new byte[5 << 20], 6, 0))).isNull();
    }

    /** Skewed bytes, so that some code words are long, with repeats of all lengths at all distances. */
    private byte[] content(int length) {
        byte[] content = new byte[length];
        int repeats = random.nextInt(10);
        double spread = Math.pow(2, random.nextInt(7));
        for (int at = 0; at < length; ) {
            if (at > 0 && random.nextInt(20) < repeats) {
                int distance = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(16)));
                for (int end = Math.min(length, at + 3 + random.nextInt(1 << random.nextInt(10))); at < end; at++) {
                    content[at] = content[at - distance];
                }
            } else {
                content[at++] = (byte) (random.nextExponential() * spread);
            }
        }
        return content;
    }

    /** Between other bytes, as in a file. */
    private byte[] ours(byte[] deflated) {
        byte[] file = new byte[deflated.length + 2 * MARGIN];
        random.nextBytes(file);
        System.arraycopy(deflated, 0, file, MARGIN, deflated.length);
        AvroInput block = inflater.inflate(file, MARGIN, deflated.length);
        if (block == null) {
            return null;
        }
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        while (!block.atEnd()) {
            content.write(block.readFixed(1)[0]);
        }
        return content.toByteArray();
    }

    private static byte[] deflate(byte[] content, int level, int strategy) {
        Deflater deflater = new Deflater(level, true);
        deflater.setStrategy(strategy);
        deflater.setInput(content);
        deflater.finish();
        byte[] out = new byte[2 * content.length + 100];
        int size = 0;
        while (!deflater.finished()) {
            size += deflater.deflate(out, size, out.length - size);
        }
        deflater.end();
        return Arrays.copyOf(out, size);
    }

    private static byte[] zlib(byte[] deflated) {
        Inflater inflater = new Inflater(true);
        inflater.setInput(deflated);
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        byte[] part = new byte[4096];
        try {
            for (int size = inflater.inflate(part); size > 0; size = inflater.inflate(part)) {
                content.write(part, 0, size);
            }
            return inflater.finished() ? content.toByteArray() : null;
        } catch (DataFormatException refused) {
            return null;
        } finally {
            inflater.end();
        }
    }
}
