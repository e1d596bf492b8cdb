package dev.serac.core.internal.catalog;

import dev.serac.error.StorageException;
import java.util.List;
import java.util.function.Supplier;

/** The cause of a failure for lack of a grant. A user may hold one on a table, and none on what is around it. */
public final class Forbidden extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Forbidden() {
        super("not granted", null, false, false);
    }

    /** For a listing that only helps with spelling. */
    public static <T> List<T> orNothing(Supplier<List<T>> listing) {
        try {
            return listing.get();
        } catch (StorageException e) {
            rethrowOthers(e);
            return List.of();
        }
    }

    public static void rethrowOthers(StorageException failure) {
        if (!(failure.getCause() instanceof Forbidden)) {
            throw failure;
        }
    }
}
