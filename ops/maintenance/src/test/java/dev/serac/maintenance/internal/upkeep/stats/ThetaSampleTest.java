package dev.serac.maintenance.internal.upkeep.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.theta.SetOperation;
import org.apache.datasketches.theta.Union;
import org.apache.datasketches.theta.UpdateSketch;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThetaSampleTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 2, 1500, 4000, 100_000})
    @EnabledForJreRange(max = JRE.JAVA_17, disabledReason = "The library's serialiser runs on few Java releases")
    void overlappingPartsAddUpToTheLibrarysOwnUnion(int values) {
        Union union = SetOperation.builder().buildUnion();
        ThetaSample sum = new ThetaSample();
        for (int part = 1; part <= 3; part++) {
            UpdateSketch sketch = UpdateSketch.builder().setFamily(Family.ALPHA).build();
            IntStream.range(values / part, values * part).forEach(sketch::update);
            union.union(sketch.compact());
            sum.add(ThetaSample.of(sketch.compact()));
        }

        assertThat(sum.serialise()).isEqualTo(union.getResult().toByteArray());
        assertThat(sum.estimate()).isEqualTo((long) union.getResult().getEstimate());
    }
}
