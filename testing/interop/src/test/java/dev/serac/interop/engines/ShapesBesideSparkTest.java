package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Row;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapesBesideSparkTest extends BesideSpark {
    private static final String POINT_1_2 = "0101000000000000000000f03f0000000000000040";
    private static final String POINT_3_4 = "010100000000000000000008400000000000001040";

    @ParameterizedTest
    @ValueSource(strings = {"GEOMETRY", "GEOGRAPHY"})
    void shapesGoBothWaysAsWkb(String type) {
        serac.execute("CREATE TABLE db.t (id INT, shape " + type + ") TBLPROPERTIES ('format-version' = '3')");
        serac.table("db.t").append(List.of(Row.of(1, wkb(POINT_1_2)), Row.of(2, null)));
        String shape = type.equals("GEOMETRY") ? "st_setsrid(st_geomfromwkb(X'%s'), 4326)" : "st_geogfromwkb(X'%s')";
        spark.execute(
                "SET spark.sql.geospatial.enabled = true", "INSERT INTO db.t SELECT 3, " + shape.formatted(POINT_3_4));

        Row[] rows = {Row.of(1, wkb(POINT_1_2)), Row.of(2, null), Row.of(3, wkb(POINT_3_4))};
        assertThat(serac.sql("SELECT * FROM db.t").toList()).containsExactlyInAnyOrder(rows);
        assertBothGive("SELECT id, st_asbinary(shape) FROM db.t", rows);
    }

    private static byte[] wkb(String hex) {
        return HexFormat.of().parseHex(hex);
    }
}
