package dev.serac.core.internal.storage;

import dev.serac.core.internal.storage.remote.StorageRouter;
import java.util.Map;

class LocalStorageTest extends StorageContract {
    @Override
    protected void open() {
        storage = new StorageRouter(Map.of(), temp);
        root = Location.of(temp.resolve("root"));
    }
}
