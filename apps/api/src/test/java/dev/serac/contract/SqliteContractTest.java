package dev.serac.contract;

import java.nio.file.Path;
import java.util.Map;

class SqliteContractTest extends CatalogContract {
    @Override
    protected Map<String, String> start(Path folder) {
        return Map.of();
    }
}
