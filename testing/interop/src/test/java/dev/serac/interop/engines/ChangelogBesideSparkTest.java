package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Result;
import dev.serac.Session;
import dev.serac.interop.peer.SparkPeer;
import dev.serac.schema.Field;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Spark has a change feed only for tables without delete files, so these changes are copy-on-write. */
class ChangelogBesideSparkTest extends BesideSpark {
    @Test
    void everyKindOfFeedEqualsThatOfSpark() {
        serac.execute("""
                CREATE TABLE db.t (id INT, shop STRING, v STRING) PARTITIONED BY (shop);
                INSERT INTO db.t VALUES (1, 'a', 'one'), (2, 'a', 'two'), (3, 'b', NULL), (4, 'b', 'four')""");
        long first = currentSnapshot();
        spark.execute("UPDATE db.t SET v = 'uno' WHERE id = 1");
        serac.execute("""
                INSERT INTO db.t VALUES (5, 'a', 'five');
                CALL system.rewrite_data_files(table => 'db.t', options => map('rewrite-all', 'true'));
                UPDATE db.t SET shop = 'a' WHERE id = 3""");
        long middle = currentSnapshot();
        serac.execute("DELETE FROM db.t WHERE id IN (2, 5)");

        for (String arguments : List.of(
                "",
                ", net_changes => true",
                ", compute_updates => true, identifier_columns => array('id')",
                ", options => map('start-snapshot-id', '%d', 'end-snapshot-id', '%d')".formatted(first, middle),
                ", net_changes => true, options => map('start-snapshot-id', '%d')".formatted(first))) {
            String call = "CALL system.create_changelog_view(table => 'db.t'" + arguments + ")";
            spark.execute(call);
            // Spark dates a net change by the last rewrite of the row's file, and Serac by the last change of the row.
            String query = "SELECT " + (arguments.contains("net_changes") ? "id, shop, v, _change_type" : "*")
                    + " FROM t_changes";
            SparkPeer.Reply expected = spark.reply(query);
            try (Session session = serac.session();
                    Result actual = session.sql(call + "; " + query)) {
                assertThat(actual.columns()).map(Field::name).isEqualTo(expected.columns());
                assertThat(actual.toList()).as(call).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected.rows());
            }
        }
    }

    private long currentSnapshot() {
        return serac.table("db.t").refs().get("main");
    }
}
