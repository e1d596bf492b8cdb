package dev.serac.contract;

import java.nio.file.Path;
import java.util.Map;

class SqliteContractTest extends CatalogContract {
    @Override
    Map<String, String> start(Path folder) {
        return Map.of();
    }
}
