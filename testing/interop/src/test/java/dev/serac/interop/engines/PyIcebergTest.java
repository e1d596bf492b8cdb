package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.data.Row;
import dev.serac.interop.peer.PyIcebergPeer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PyIcebergTest {
    /** Which of the two makes {@code catalog.db} matters, because they lay out its tables differently. */
    @ParameterizedTest(name = "v{0}, Serac makes the catalog: {1}")
    @CsvSource({"1, true", "2, true", "2, false"})
    void bothChangeATableThatPyIcebergMade(int version, boolean seracFirst, @TempDir Path warehouse) throws Exception {
        if (seracFirst) {
            try (Serac serac = Serac.open(warehouse)) {
                serac.createNamespace("db");
            }
        }
        PyIcebergPeer.run(warehouse, """
                from datetime import datetime, timezone
                from decimal import Decimal
                schema = pa.schema([("id", pa.int64()), ("shop", pa.string()), ("price", pa.decimal128(9, 2)),
                                    ("sold", pa.timestamp("us", "UTC")), ("tags", pa.list_(pa.string()))])
                catalog.create_namespace_if_not_exists("db")
                table = catalog.create_table("db.t", schema, properties={"format-version": "%d"})
                with table.update_spec() as spec:
                    spec.add_identity("shop")
                table.append(pa.Table.from_pylist([
                    {"id": 1, "shop": "a/b", "price": Decimal("-1.28"), "tags": ["x", None],
                     "sold": datetime(1969, 12, 31, 23, 30, tzinfo=timezone.utc)},
                    {"id": 2, "shop": "a/b"}, {"id": 3}], schema))
                table.delete("id = 2")
                with table.update_schema() as change:
                    change.rename_column("price", "amount")
                """.formatted(version));

        try (Serac serac = Serac.open(warehouse)) {
            assertThat(serac.listTables("db")).hasSize(1);
            assertThat(serac.sql("SELECT id, shop, amount, sold, tags FROM db.t")
                            .toList())
                    .containsExactlyInAnyOrder(
                            Row.of(
                                    1L,
                                    "a/b",
                                    new BigDecimal("-1.28"),
                                    OffsetDateTime.parse("1969-12-31T23:30Z"),
                                    Arrays.asList("x", null)),
                            Row.of(3L, null, null, null, null));
            serac.execute("INSERT INTO db.t (id, shop) VALUES (4, 'c'); UPDATE db.t SET id = 5 WHERE shop = 'a/b'");
        }
        assertThat(PyIcebergPeer.run(warehouse, """
                table = catalog.load_table("db.t")
                print(sorted(table.scan().to_arrow()["id"].to_pylist()))
                print(table.scan(row_filter="shop = 'a/b'").to_arrow()["id"].to_pylist())
                """)).containsExactly("[3, 4, 5]", "[5]");
    }
}
