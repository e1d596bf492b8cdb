package dev.serac.bench;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.Warehouse;
import dev.serac.rows.internal.RowsEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A table with a long history: each commit appends 100 files to one day's partition, and the last one deletes a row of each of
 * some. A commit's files are hard links to one real file, so all can be read and their statistics are true.
 */
final class ManyFilesTable {
    static final TableName NAME = TableName.of("db", "events");
    static final int FILES_PER_COMMIT = 100;

    private static final int ROWS_PER_FILE = 10;

    private ManyFilesTable() {}

    static void create(Warehouse warehouse, int appends) throws IOException {
        create(warehouse, appends, FILES_PER_COMMIT);
    }

    static void create(Warehouse warehouse, int appends, int filesEach) throws IOException {
        warehouse.execute(
                "CREATE TABLE " + NAME + " (id BIGINT, day DATE, kind STRING, amount DOUBLE, note STRING)"
                        + " PARTITIONED BY (day) TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')");
        Catalog catalog = warehouse.catalogs().get(warehouse.catalogs().defaultName());
        Environment environment = warehouse.engine().environment();
        Committer committer = new Committer(catalog, environment);
        RowsEngine writer = new RowsEngine(catalog.storage(), environment);
        TableMetadata table = committer.load(NAME);
        for (int commit = 0; commit < appends; commit++) {
            ContentFile real =
                    writer.write(WriteSpec.forData(table), rowsOf(commit)).get(0);
            List<ContentFile> files = new ArrayList<>(List.of(real));
            while (files.size() < filesEach) {
                String copy = real.path().replace(".parquet", "-" + files.size() + ".parquet");
                Files.createLink(
                        catalog.storage().localPath(copy), catalog.storage().localPath(real.path()));
                files.add(real.movedTo(copy, real.sizeInBytes()));
            }
            table = committer.apply(NAME, table, List.of(FileChange.append(Destination.MAIN, files)));
        }
        warehouse.execute("DELETE FROM " + NAME + " WHERE id = 3");
    }

    private static Iterator<List<Object>> rowsOf(int commit) {
        int day = (int) LocalDate.of(2024, 1, 1).toEpochDay() + commit / 2;
        return IntStream.range(commit * ROWS_PER_FILE, (commit + 1) * ROWS_PER_FILE)
                .mapToObj(id -> List.<Object>of((long) id, day, "kind " + id % 7, id * 0.25, "note " + id))
                .iterator();
    }
}
