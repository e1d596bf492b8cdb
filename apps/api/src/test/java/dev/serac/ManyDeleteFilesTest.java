package dev.serac;

import org.junit.jupiter.api.Test;

class ManyDeleteFilesTest extends TestWarehouse {
    @Test
    void eachOfManyDataFilesGetsItsOwnDeleteFile() {
        run(
                "CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES ('format-version' = '2', 'write.delete.mode' = 'merge-on-read')"
                        + " AS SELECT id, id % 200 AS p FROM range(600)");
        run("DELETE FROM t WHERE id div 200 = 1");

        check("SELECT count(*), count(DISTINCT referenced_data_file) FROM db.t.delete_files", "200 | 200");
        check("SELECT id div 200, count(*) FROM t GROUP BY 1", "0 | 200", "2 | 200");
    }
}
