package dev.serac.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.format.internal.metadata.Update;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnLabelsTest extends DriverCase {
    @Test
    void aRepeatedLabelFindsTheFirstOfItsColumns() throws SQLException {
        try (ResultSet rows = statement.executeQuery(
                "SELECT * FROM (SELECT 1 AS a, TIMESTAMP '2026-03-01' AS t) x, (SELECT 'two' AS a, 2.5 AS t) y")) {
            rows.next();
            assertThat(rows.getMetaData().getColumnLabel(3)).isEqualTo("a");
            assertThat(List.of(rows.getString("a"), rows.getString("A"), rows.getString(3), rows.getString(4)))
                    .containsExactly("1", "1", "two", "2.5");
        }
    }

    @Test
    void columnsThatDifferByCaseAreFoundByTheirExactLabels() throws SQLException {
        statement.execute("CREATE TABLE db.t AS SELECT 1 AS ab, 100 AS big");
        // Serac's own ALTER TABLE refuses such a name, and other engines' does not.
        try (Warehouse warehouse = new SeracBuilder(temp.resolve("a b")).open()) {
            new Committer(warehouse.catalogs().get("local"), warehouse.engine().environment())
                    .apply(TableName.of("db", "t"), (base, attempt) -> {
                        List<Field> columns = base.schema().columns();
                        return List.of(
                                new Update.AddSchema(new Schema(
                                        1,
                                        List.of(columns.get(0), columns.get(1).withName("AB")),
                                        List.of())),
                                new Update.SetCurrentSchema(1));
                    });
        }
        try (ResultSet rows = statement.executeQuery("FROM db.t WHERE ab = 1")) {
            rows.next();

            assertThat(List.of(rows.getInt("ab"), rows.getInt("AB"))).containsExactly(1, 100);
            assertThatThrownBy(() -> rows.getInt("Ab"))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("could mean");
        }
    }
}
