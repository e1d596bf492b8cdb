package dev.serac.transfer.internal.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.InvalidInputException;
import dev.serac.maintenance.internal.upkeep.MetadataReferences;
import dev.serac.sql.internal.Catalogs;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.tasks.internal.Job;
import dev.serac.transfer.internal.file.InputFinder;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Keeps an export from replacing a file of a table or a catalog, and from lying where orphan removal would delete it. */
record TableFileGuard(Execution execution, String name, Storage storage) {
    /** How the files start that tables are made of: Parquet, ORC, Avro and Puffin. */
    private static final List<String> BINARY_KINDS = List.of("PAR1", "PARE", "ORC", "Obj\1", "PFA1");

    private static final String SQLITE = "SQLite format 3";

    void check(OutputFile output) throws IOException {
        String location = output.location();
        if (InputFinder.isLocal(location)) {
            refuseTableFolders(storage.localPath(location));
        }
        if (!output.exists()) {
            return;
        }
        String start = new String(
                storage.read(location, 0, (int) Math.min(SQLITE.length(), storage.size(location))), ISO_8859_1);
        if (start.equals(SQLITE)
                || location.matches(".*(\\.db-(wal|shm|journal)|\\.metadata\\.json(\\.gz)?|/version-hint\\.text)")) {
            throw refusal("is part of a catalog or of a table's metadata");
        }
        if (BINARY_KINDS.stream().anyMatch(start::startsWith)) {
            // Files that were added in place lie anywhere, so only the tables themselves can tell.
            Catalogs catalogs = execution.session().catalogs();
            catalogs.names().stream()
                    .filter(catalog -> !catalogs.isDefined(catalog) || catalog.equals(catalogs.defaultName()))
                    .forEach(catalog -> refuseFilesOf(catalogs.get(catalog), location));
        }
    }

    private void refuseTableFolders(Path file) throws IOException {
        for (Path folder = file.getParent(); folder != null; folder = folder.getParent()) {
            Path metadata = folder.resolve("metadata");
            if (Files.isDirectory(metadata) && Files.isReadable(metadata)) {
                try (DirectoryStream<Path> versions = Files.newDirectoryStream(metadata, "*.metadata.json*")) {
                    if (versions.iterator().hasNext()) {
                        throw refusal("lies in the folder of a table, " + folder);
                    }
                }
            }
        }
    }

    private void refuseFilesOf(Catalog catalog, String location) {
        String wanted = comparable(location);
        String fileName = Location.fileName(location);
        NameResolver.namespacesUnder(catalog, List.of())
                .flatMap(namespace -> catalog.listTables(namespace).stream())
                .forEach(table -> catalog.findTable(table).ifPresent(metadata -> {
                    Job job = Job.local(
                            new Committer(catalog, execution.environment()),
                            table,
                            execution.engine(),
                            execution.progress());
                    new MetadataReferences(job).forEach(metadata, reached -> {
                        if (Location.fileName(reached).equals(fileName)
                                && comparable(reached).equals(wanted)) {
                            throw refusal("is a file of the table " + catalog.name() + "." + table);
                        }
                    });
                }));
    }

    /** Without the scheme, which has aliases, and with local links followed. */
    private static String comparable(String location) {
        Location parsed = Location.parse(location);
        try {
            return InputFinder.isLocal(location)
                    ? OutputFile.real(Path.of(parsed.path())).toString()
                    : parsed.authority() + parsed.path();
        } catch (IOException gone) {
            return parsed.path();
        }
    }

    private InvalidInputException refusal(String reason) {
        return new InvalidInputException(name + " " + reason + ". Export to another place.");
    }
}
