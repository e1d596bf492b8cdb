package dev.serac.interop.catalogs;

import dev.serac.contract.CatalogContract;
import dev.serac.services.Postgres;
import java.nio.file.Path;
import java.util.Map;

class PostgresContractTest extends CatalogContract {
    @Override
    protected Map<String, String> start(Path folder) {
        return Postgres.newDatabase().properties();
    }
}
