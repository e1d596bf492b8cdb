package dev.serac.storage.azure.internal;

import dev.serac.core.internal.storage.StoreKind;
import dev.serac.core.internal.storage.remote.ObjectStore;

/** Offers this module to the router, and loads none of the SDK until it is asked. */
public final class AzureProvider implements ObjectStore.Provider {
    @Override
    public StoreKind kind() {
        return StoreKind.AZURE;
    }

    @Override
    public ObjectStore open() {
        return new AzureStore();
    }
}
