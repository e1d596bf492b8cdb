package dev.serac.bench.server;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** Apache Iceberg's REST servlet over its JDBC catalog, on loopback. The arguments are catalog properties; it prints its address. */
public final class ReferenceServerProcess {
    private ReferenceServerProcess() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, String> properties =
                new HashMap<>(Map.of("io-impl", SyncedFiles.class.getName(), "jdbc.schema-version", "V1"));
        for (String argument : arguments) {
            String[] sides = argument.split("=", 2);
            properties.put(sides[0], sides[1]);
        }
        JdbcCatalog catalog = new JdbcCatalog();
        catalog.initialize("reference", properties);
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(catalog))), "/*");
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(context);
        server.start();
        System.out.println("http://" + server.getURI().getAuthority());
        server.join();
    }
}
