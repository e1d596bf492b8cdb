package dev.serac.interop.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.maintenance.RewriteTablePath;
import dev.serac.maintenance.internal.upkeep.move.PathRewrite;
import dev.serac.maintenance.internal.upkeep.move.TableCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeerMovingTest extends PeerCase {
    @ParameterizedTest
    @CsvSource({"1, parquet", "2, parquet", "2, orc", "2, avro", "3, parquet"})
    void theReferenceReadsACopyOfItsTableWithTheSourceGone(int version, String format) throws IOException {
        PeerTable source = filled(version, format);
        Map<Long, List<String>> history = source.history();
        Path moved = Files.move(storage.localPath(source.table().location()), root.resolve("moved"));
        TableCopy.ofFolder(job("copy"), moved.toString())
                .location(root + "/a/much/longer/prefix/than/the/source/had")
                .execute();
        new ScratchFolder(moved).close();

        PeerTable copy = load("copy");
        assertThat(copy.history()).isEqualTo(history);
        copy.append("a", 9);
        copy.table().rewriteManifests().clusterBy(file -> 0).commit();
        assertThat(copy.history().get(copy.table().currentSnapshot().snapshotId()))
                .hasSize(version == 1 ? 8 : 4);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void theReferenceRegistersWhatTheFileListCopies(int version) throws IOException {
        PeerTable source = filled(version, "parquet");
        Map<Long, List<String>> history = source.history();
        RewriteTablePath.Result result =
                new PathRewrite(job("t"), source.table().location(), "file:" + root + "/x").execute();
        for (String line : Files.readAllLines(storage.localPath(result.fileListLocation()))) {
            storage.create(line.split(",")[1], storage.read(line.split(",")[0]));
        }
        new ScratchFolder(storage.localPath(source.table().location())).close();

        peer.registerTable(
                org.apache.iceberg.catalog.TableIdentifier.of("db", "copy"),
                "file:" + root + "/x/metadata/" + result.latestVersion());
        assertThat(load("copy").history()).isEqualTo(history);
    }
}
