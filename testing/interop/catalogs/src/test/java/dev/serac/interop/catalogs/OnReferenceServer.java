package dev.serac.interop.catalogs;

import dev.serac.contract.Client;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Each test has Apache Iceberg's server with the namespace {@code db}, and a {@link Front} before it. */
abstract class OnReferenceServer {
    private final List<Client> clients = new ArrayList<>();

    @TempDir
    Path folder;

    ReferenceServer server;
    Front front;

    String warehouse() {
        return "file://" + folder.resolve("served");
    }

    @BeforeEach
    void start() throws Exception {
        server = new ReferenceServer(folder, warehouse());
        server.catalog.createNamespace(Namespace.of("db"));
        front = new Front(server.uri());
    }

    @AfterEach
    void stop() throws Exception {
        clients.forEach(Client::close);
        front.close();
        server.close();
    }

    /** A client of the front, unless the properties name another {@code uri}. */
    Client client(String... keysAndValues) {
        Map<String, String> properties =
                new HashMap<>(Map.of("type", "rest", "uri", front.uri().toString()));
        for (int i = 0; i < keysAndValues.length; i += 2) {
            properties.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        Client client = new Client(folder, properties);
        clients.add(client);
        return client;
    }

    /** A client that passes the front by. */
    Client direct() {
        return client("uri", server.uri().toString());
    }
}
