package dev.serac.server.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.ReadCheck;
import dev.serac.core.internal.scan.Scan;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A client's reads hold until its commit lands, also where the server moves appends behind later commits. */
class CheckedReadsTest {
    private static final TableName NAME = TableName.of("db", "t");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"main, true", "side, true", ", false"})
    void aCommitBetweenTheCheckAndTheRequestIsNotMissed(String branchRead, boolean conflicts) {
        try (TestServer server = new TestServer(folder.resolve("origin"));
                Warehouse client = new SeracBuilder(folder.resolve("client"))
                        .property("uri", server.server.uri().toString())
                        .open()) {
            server.warehouse.execute(
                    "CREATE TABLE db.t TBLPROPERTIES ('format-version' = '1', 'serac.commit.rebase-appends' = 'true')"
                            + " AS SELECT 1 AS id; ALTER TABLE db.t CREATE BRANCH side");
            Committer committer = new Committer(
                    client.catalogs().get("local"), client.engine().environment());
            TableMetadata seen = committer.load(NAME);
            List<Change> changes = new ArrayList<>();
            if (branchRead != null) {
                changes.add(new ReadCheck(Scan.ofBranch(seen, branchRead), ReadCheck.Kind.ROWS));
            }
            changes.add(FileChange.append(Destination.MAIN, List.of()));
            AtomicInteger tries = new AtomicInteger();
            changes.add((base, attempt) -> {
                if (tries.incrementAndGet() == 1) {
                    server.warehouse.execute(
                            "INSERT INTO db.t" + (branchRead == null ? "" : ".branch_" + branchRead) + " VALUES (2)");
                }
                return List.of();
            });
            assertThat(catchThrowable(() -> committer.apply(NAME, seen, changes)) instanceof CommitConflictException)
                    .isEqualTo(conflicts);
            assertThat(tries).as("tries that passed their checks").hasValue(1);
        }
    }
}
