package dev.serac.interop.server;

import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.rest.RESTCatalog;

/** A server in this JVM, with the namespace {@code db}, and Apache Iceberg's clients for it. */
final class Served implements AutoCloseable {
    final Warehouse warehouse;
    final SeracServer server;
    private final List<RESTCatalog> clients = new ArrayList<>();

    Served(Path folder) {
        warehouse = new SeracBuilder(folder).notices(notice -> {}).open();
        server = SeracServer.start(warehouse, new ServerSettings());
        warehouse.sql("CREATE NAMESPACE db");
    }

    RESTCatalog client(Map<String, String> properties) {
        return client(server.uri(), properties);
    }

    RESTCatalog client(URI address, Map<String, String> properties) {
        clients.add(connect(address, properties));
        return clients.get(clients.size() - 1);
    }

    static RESTCatalog connect(URI address, Map<String, String> properties) {
        Map<String, String> all = new HashMap<>(properties);
        all.put("uri", address.toString());
        all.put("io-impl", LocalFiles.class.getName());
        RESTCatalog client = new RESTCatalog();
        client.initialize("serac", all);
        return client;
    }

    /** An entry for a file that is never read. */
    static DataFile entry(Table table, String name, long rows) {
        return DataFiles.builder(table.spec())
                .withPath(table.location() + "/data/" + name + ".parquet")
                .withRecordCount(rows)
                .withFileSizeInBytes(100)
                .build();
    }

    @Override
    public void close() throws IOException {
        try (warehouse;
                server) {
            for (RESTCatalog client : clients) {
                client.close();
            }
        }
    }
}
