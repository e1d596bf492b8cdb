package dev.serac.storage.gcs.internal;

import dev.serac.core.internal.storage.StoreKind;
import dev.serac.core.internal.storage.remote.ObjectStore;

/** Offers this module to the router, and loads none of the SDK until it is asked. */
public final class GcsProvider implements ObjectStore.Provider {
    @Override
    public StoreKind kind() {
        return StoreKind.GCS;
    }

    @Override
    public ObjectStore open() {
        return new GcsStore();
    }
}
