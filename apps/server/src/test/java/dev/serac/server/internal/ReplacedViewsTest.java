package dev.serac.server.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Types;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplacedViewsTest {
    @Test
    void aClientMayDropSeracsOwnDialectAndNoOther(@TempDir Path folder) {
        try (TestServer server = new TestServer(folder.resolve("origin"));
                Warehouse client = new SeracBuilder(folder.resolve("client"))
                        .property("uri", server.server.uri().toString())
                        .open()) {
            client.execute("CREATE NAMESPACE db");
            Catalog catalog = client.catalogs().get("local");
            Schema schema = Schema.of(List.of(Field.optional("n", Types.INT).withId(1)));
            for (String dialect : List.of("serac", "trino")) {
                catalog.saveView(
                        TableName.of("db", dialect),
                        new ViewMetadata.Definition(schema, Map.of(dialect, "SELECT 1"), null, List.of("db")),
                        Map.of(),
                        false);
            }

            client.execute("CREATE OR REPLACE VIEW db.serac AS SELECT 2 AS n");
            ViewMetadata replaced =
                    catalog.findView(TableName.of("db", "serac")).orElseThrow();
            assertThat(replaced.definition().sqlByDialect()).isEqualTo(Map.of("spark", "SELECT 2 AS n"));
            assertThat(replaced.properties()).doesNotContainKey("replace.drop-dialect.allowed");
            assertThatThrownBy(() -> client.execute("CREATE OR REPLACE VIEW db.trino AS SELECT 2 AS n"))
                    .hasMessageContaining("replace.drop-dialect.allowed");
        }
    }
}
