package dev.serac.maintenance.internal.upkeep.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.UpdateSketch;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SketchBytesTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 2, 4000, 100_000})
    @EnabledForJreRange(max = JRE.JAVA_17, disabledReason = "The library's serialiser runs on few Java releases")
    void matchesTheLibrarysOwnBytes(int values) {
        UpdateSketch sketch = UpdateSketch.builder().setFamily(Family.ALPHA).build();
        IntStream.range(0, values).forEach(sketch::update);
        CompactSketch compact = sketch.compact();
        assertThat(SketchBytes.of(compact)).isEqualTo(compact.toByteArray());
    }
}
