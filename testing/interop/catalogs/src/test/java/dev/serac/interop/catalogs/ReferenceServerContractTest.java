package dev.serac.interop.catalogs;

import dev.serac.contract.CatalogContract;
import java.nio.file.Path;
import java.util.Map;

class ReferenceServerContractTest extends CatalogContract {
    private ReferenceServer server;

    @Override
    protected Map<String, String> start(Path folder) throws Exception {
        server = new ReferenceServer(folder);
        return Map.of("uri", server.uri().toString(), "rest-page-size", "2");
    }

    @Override
    protected void stop() throws Exception {
        server.close();
    }
}
