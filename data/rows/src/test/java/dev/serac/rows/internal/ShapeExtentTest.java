package dev.serac.rows.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.value.BoundingBox;
import dev.serac.rows.internal.file.ShapeExtent;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShapeExtentTest {
    @Test
    void geographyMayCrossTheAntimeridian() {
        assertThat(box(Types.GEOGRAPHY, "POINT (179 1)", "POINT (-178 2)")).isEqualTo(new BoundingBox(179, 1, -178, 2));
        assertThat(box(Types.GEOMETRY, "POINT (179 1)", "POINT (-178 2)")).isEqualTo(new BoundingBox(-178, 1, 179, 2));
        assertThat(box(Types.GEOGRAPHY, "LINESTRING (170 0, -170 0)", "LINESTRING (-1 0, 1 0)"))
                .isEqualTo(new BoundingBox(-180, 0, 180, 0));
    }

    @Test
    void hasNoBoxWhenUnsure() {
        assertThat(box(Types.GEOGRAPHY, "POLYGON ((0 0, 4 0, 4 4, 0 0))")).isEqualTo(new BoundingBox(0, 0, 4, 4));
        assertThat(box(Types.GEOGRAPHY, "POLYGON ((0 0, 4 4, 4 0, 0 0))")).isNull();
        assertThat(box(Types.GEOGRAPHY, "POLYGON ((0 80, 120 80, -120 80, 0 80))"))
                .isNull();
        assertThat(box(Types.GEOGRAPHY, "LINESTRING (0 10, 180 10)")).isNull();
        assertThat(box(Types.GEOGRAPHY, "POINT (200 0)")).isNull();
        assertThat(box(new Type.Geography(Types.DEFAULT_CRS, "karney"), "LINESTRING (0 10, 20 10)"))
                .isNull();
        assertThat(box(Types.GEOMETRY, "POINT EMPTY")).isNull();
    }

    @Test
    void holdsEveryPointOfGreatCircleArcs() {
        Random random = new Random(3);
        int bounded = 0;
        for (int round = 0; round < 500; round++) {
            double[] ends = {
                random.nextDouble(-180, 180),
                random.nextDouble(-89, 89),
                random.nextDouble(-180, 180),
                random.nextDouble(-89, 89)
            };
            BoundingBox box = box(
                    Types.GEOGRAPHY, "LINESTRING (" + ends[0] + " " + ends[1] + ", " + ends[2] + " " + ends[3] + ")");
            if (box == null) {
                continue;
            }
            bounded++;
            double[] from = unitVector(ends[0], ends[1]);
            double[] to = unitVector(ends[2], ends[3]);
            for (int step = 1; step < 50; step++) {
                double share = step / 50.0;
                double[] chord = IntStream.range(0, 3)
                        .mapToDouble(i -> from[i] + share * (to[i] - from[i]))
                        .toArray();
                double x = Math.toDegrees(Math.atan2(chord[1], chord[0]));
                double y = Math.toDegrees(Math.atan2(chord[2], Math.hypot(chord[0], chord[1])));
                assertThat(box.intersects(new BoundingBox(x, y, x, y)))
                        .as("%s holds %s %s", box, x, y)
                        .isTrue();
            }
        }
        assertThat(bounded).isGreaterThan(490);
    }

    private static double[] unitVector(double longitude, double latitude) {
        double x = Math.toRadians(longitude);
        double y = Math.toRadians(latitude);
        return new double[] {Math.cos(y) * Math.cos(x), Math.cos(y) * Math.sin(x), Math.sin(y)};
    }

    private static BoundingBox box(Type type, String... shapes) {
        ShapeExtent extent = new ShapeExtent(type);
        Arrays.stream(shapes).map(RowSamples::wkb).forEach(extent::add);
        return extent.box();
    }
}
