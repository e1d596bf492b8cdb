package dev.serac.interop.catalogs;

import dev.serac.services.Postgres;
import java.nio.file.Path;
import java.util.Map;

class PostgresContractTest extends CatalogContract {
    @Override
    Map<String, String> start(Path folder) {
        return Postgres.newDatabase().properties();
    }
}
