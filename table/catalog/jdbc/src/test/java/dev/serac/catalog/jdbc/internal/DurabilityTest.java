package dev.serac.catalog.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.commit.CommitBench;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.UnreliableCatalog;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.StandInStorage;
import dev.serac.error.StorageException;
import dev.serac.format.internal.metadata.TableMetadata;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Commits overlap their syncs, and a busy writer keeps SQLite's journal. Neither may show in what is stored. */
class DurabilityTest extends OnSqliteBench {
    @ParameterizedTest
    @CsvSource({"/manifest-, false", "/snap-, false", "/snap-, true"})
    void thePointerStaysWhenALateSyncFails(String file, boolean throughAnotherCatalog) {
        TableMetadata before = bench.create(2);
        StandInStorage storage = new StandInStorage();
        storage.syncs = location -> location.contains(file)
                ? CompletableFuture.failedFuture(new StorageException("The disk failed.", null))
                : CompletableFuture.completedFuture(location);
        Catalog real = new JdbcCatalog("local", database, Location.of(bench.folder), storage, bench.environment);
        Catalog catalog = throughAnotherCatalog
                ? new UnreliableCatalog(real, (call, swap) -> swap.land(), real::findTable)
                : real;
        assertThatThrownBy(
                        () -> new Committer(catalog, bench.environment).apply(T, CommitBench.appending(bench.data(1))))
                .hasMessage("The disk failed.");
        assertThat(bench.table().fileLocation()).isEqualTo(before.fileLocation());
        bench.assertTidy(before);
    }

    @Test
    void aKeptJournalHindersNoOtherConnectionAndGoesAtTheEnd() throws SQLException {
        Path journal = bench.folder.resolve("catalog.db-journal");
        bench.create(2);
        assertThat(journal).doesNotExist();
        keepBusy();
        assertThat(journal).exists();
        assertThat(fromOutside("UPDATE iceberg_tables SET table_name = 'u' RETURNING table_name"))
                .isEqualTo("u");
        assertThat(bench.committer
                        .apply(U, CommitBench.appending(bench.data(1)))
                        .snapshots())
                .hasSize(1);
        database.close();
        assertThat(journal).doesNotExist();
    }

    @Test
    void aWriteAheadLogThatTheOwnerChoseStays() throws SQLException {
        bench.create(2);
        assertThat(fromOutside("PRAGMA journal_mode = wal")).isEqualTo("wal");
        keepBusy();
        database.close();
        assertThat(fromOutside("PRAGMA journal_mode")).isEqualTo("wal");
    }

    private void keepBusy() {
        for (int i = 0; i < 16; i++) {
            database.update("UPDATE iceberg_tables SET previous_metadata_location = ?", "v" + i);
        }
    }

    private String fromOutside(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + bench.folder.resolve("catalog.db"));
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            return result.getString(1);
        }
    }
}
