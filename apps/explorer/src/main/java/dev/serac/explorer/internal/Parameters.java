package dev.serac.explorer.internal;

import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.explorer.internal.view.EntryPosition;
import dev.serac.explorer.internal.view.ListPage;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.HttpError;
import java.util.Optional;

/** The query parameters of the explorer's routes. */
record Parameters(HttpCall call) {
    Optional<String> text(String name) {
        return call.query(name).filter(value -> !value.isBlank());
    }

    Optional<Long> number(String name) {
        try {
            return text(name).map(Long::valueOf);
        } catch (NumberFormatException e) {
            throw HttpError.badRequest("'" + name + "' must be a whole number.");
        }
    }

    Optional<Integer> position(String name) {
        return number(name).map(number -> {
            if (number < 0 || number > Integer.MAX_VALUE) {
                throw HttpError.badRequest("'" + name + "' must be a position, counted from 0.");
            }
            return number.intValue();
        });
    }

    int requirePosition(String name) {
        return position(name).orElseThrow(() -> HttpError.badRequest("'" + name + "' is missing."));
    }

    /** The page at {@code offset} or, without one, the page that holds a position. */
    ListPage window(int size, int around) {
        return position("offset")
                .map(offset -> new ListPage(offset, size))
                .orElseGet(() -> ListPage.around(around, size));
    }

    ListPage window(String name, int size) {
        return new ListPage(position(name).orElse(0), size);
    }

    Optional<Snapshot> snapshot(String name, TableMetadata table) {
        return number(name)
                .map(id -> table.findSnapshot(id)
                        .orElseThrow(() -> new NotFoundException(
                                ErrorCode.SNAPSHOT_NOT_FOUND,
                                "The table has no snapshot " + id + ". It may have expired.")));
    }

    /** The chosen snapshot, or else the current one. */
    Snapshot snapshot(TableMetadata table) {
        return snapshot("snapshot", table)
                .or(table::currentSnapshot)
                .orElseThrow(() -> new NotFoundException(
                        ErrorCode.SNAPSHOT_NOT_FOUND, "The table's main branch has no snapshot yet."));
    }

    EntryPosition spot() {
        return new EntryPosition(requirePosition("manifest"), requirePosition("file"));
    }
}
