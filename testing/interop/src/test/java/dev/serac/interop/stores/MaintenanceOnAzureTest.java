package dev.serac.interop.stores;

import dev.serac.services.Azurite;
import dev.serac.services.Bucket;

class MaintenanceOnAzureTest extends MaintenanceInAStore {
    @Override
    Bucket newBucket() {
        return Azurite.newContainer();
    }
}
