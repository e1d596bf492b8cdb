package dev.serac.storage.s3.internal;

import dev.serac.core.internal.storage.StoreKind;
import dev.serac.core.internal.storage.remote.ObjectStore;

/** Offers this module to the router, and loads none of the SDK until it is asked. */
public final class S3Provider implements ObjectStore.Provider {
    @Override
    public StoreKind kind() {
        return StoreKind.S3;
    }

    @Override
    public ObjectStore open() {
        return new S3Store();
    }
}
