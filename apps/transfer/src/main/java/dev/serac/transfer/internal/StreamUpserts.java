package dev.serac.transfer.internal;

import static java.util.stream.Collectors.toSet;

import dev.serac.UpsertWriter;
import dev.serac.data.Row;
import dev.serac.error.CommitConflictException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.Warehouse;
import dev.serac.schema.Field;
import java.util.List;
import java.util.Set;

/** Commits a stream's batches through the upsert writer, and turns its equality deletes into positions from time to time. */
final class StreamUpserts {
    /** The table keeps a property for each writer's id, so all streams share one. */
    private static final String WRITER = "import";

    private static final int MOST_TRIES = 100;

    private final Warehouse warehouse;
    private final String table;
    private final int convertEvery;
    private int unconverted;

    StreamUpserts(Warehouse warehouse, String table, int convertEvery) {
        this.warehouse = warehouse;
        this.table = table;
        this.convertEvery = convertEvery;
    }

    /** The writer goes by a table's identifier fields, needs format version 2, and takes no branch by name. */
    boolean suit(TableMetadata metadata, List<String> key) {
        Set<Integer> ids = metadata.schema().columns().stream()
                .filter(column -> key.contains(column.name()))
                .map(Field::id)
                .collect(toSet());
        return metadata.formatVersion() > 1
                && ids.equals(Set.copyOf(metadata.schema().identifierFieldIds()))
                && warehouse.tableExists(table);
    }

    void commit(List<Row> rows) {
        if (rows.isEmpty()) {
            return;
        }
        UpsertWriter writer = warehouse.table(table).upsertWriter(WRITER);
        // Another stream may take a number first. An upsert can safely be sent again.
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            rows.forEach(writer::upsert);
            if (writer.commit(writer.lastCommittedBatch().orElse(-1) + 1)) {
                unconverted++;
                return;
            }
        }
        throw new CommitConflictException(
                "Gave up committing to " + table + ", since other imports kept coming first. Run fewer at once.");
    }

    void convertIfDue() {
        if (unconverted >= convertEvery) {
            convert();
        }
    }

    /** The rows are right either way, so a failure only warns. */
    void convert() {
        try {
            if (unconverted > 0) {
                warehouse.table(table).convertEqualityDeletes().execute();
            }
            unconverted = 0;
        } catch (SeracException e) {
            warehouse
                    .engine()
                    .environment()
                    .notices()
                    .accept(table + " keeps its equality deletes for now; convert_equality_deletes removes them. "
                            + e.getMessage());
        }
    }
}
