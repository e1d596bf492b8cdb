package dev.serac.format.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.puffin.Puffin;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

class VectorCodingTest {
    private static PositionSet of(long... positions) {
        PositionSet set = new PositionSet();
        Arrays.stream(positions).forEach(set::add);
        return set;
    }

    @Test
    void aVectorHasTheSpecsLayout() {
        String bitmap = "3a300000" + "01000000" + "0000" + "0100" + "10000000" + "0100" + "0500";
        byte[] checked = HexFormat.of().parseHex("d1d33964" + "0100000000000000" + "00000000" + bitmap);
        CRC32 checksum = new CRC32();
        checksum.update(checked);
        assertThat(of(5, 1).toVector())
                .isEqualTo(ByteBuffer.allocate(checked.length + 8)
                        .putInt(checked.length)
                        .put(checked)
                        .putInt((int) checksum.getValue())
                        .array());
    }

    @Test
    void positionsOfEveryDensityAndSizeComeBack() {
        long[] positions = Stream.of(
                        LongStream.range(0, 5000),
                        LongStream.range(40_000, 50_000).map(i -> 2 * i),
                        LongStream.of(1L << 31, (1L << 32) - 1, 1L << 32, 1L << 50))
                .flatMapToLong(part -> part)
                .toArray();
        assertThat(PositionSet.fromVector(of(positions).toVector(), "v").stream()
                        .toArray())
                .isEqualTo(positions);
        assertThat(of(1, 1L << 33).addAll(of(2)).without(of(1)).stream().toArray())
                .containsExactly(2, 1L << 33);
    }

    @Test
    void anyChangedOrMissingByteIsNoticed() {
        byte[] vector = of(1, 5, 70_000).toVector();
        for (int i = 0; i < vector.length; i++) {
            byte[] changed = vector.clone();
            changed[i] ^= 1;
            byte[] cut = Arrays.copyOf(vector, i);
            assertThatThrownBy(() -> PositionSet.fromVector(changed, "v.puffin"))
                    .isInstanceOf(DamagedFileException.class)
                    .hasMessageContainingAll("v.puffin", i < 4 ? "length" : i < 8 ? "magic" : "checksum");
            assertThatThrownBy(() -> PositionSet.fromVector(cut, "v.puffin"))
                    .isInstanceOf(DamagedFileException.class)
                    .hasMessageContaining("length");
        }
    }

    @Test
    void aPuffinFileListsItsVectorsAndIsRefusedWhenCut() {
        Puffin puffin = new Puffin();
        List<Puffin.Blob> blobs = List.of(puffin.addVector("a", of()), puffin.addVector("b", of(3, 4)));
        byte[] file = puffin.finish();
        assertThat(Puffin.blobsOf(file, "p")).isEqualTo(blobs);
        assertThat(blobs.get(1).properties()).isEqualTo(Map.of("referenced-data-file", "b", "cardinality", "2"));
        assertThat(PositionSet.fromVector(blobs.get(1).read(file, "p"), "p").stream()
                        .toArray())
                .containsExactly(3, 4);
        for (int length = 0; length < file.length; length++) {
            byte[] cut = Arrays.copyOf(file, length);
            assertThatThrownBy(() -> Puffin.blobsOf(cut, "p")).isInstanceOf(DamagedFileException.class);
        }
    }
}
