package dev.serac.server.internal.rest;

import dev.serac.error.DamagedFileException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.rest.store.Store;
import java.util.function.Supplier;

/** Reads a metadata file that a client has named. */
final class RegisteredMetadata {
    private RegisteredMetadata() {}

    /** Clients take a 404 here to mean that the namespace is missing. */
    static <T> T read(Store store, String file, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (NotFoundException | DamagedFileException | StorageException e) {
            if (e instanceof StorageException && !store.catalog().storage().isLocal(file)) {
                throw e;
            }
            throw HttpError.badRequest("metadata-location must name a metadata file. " + e.getMessage());
        }
    }
}
