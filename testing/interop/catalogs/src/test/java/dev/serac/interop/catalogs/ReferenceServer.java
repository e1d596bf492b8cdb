package dev.serac.interop.catalogs;

import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;

/** Apache Iceberg's own REST server over its JDBC catalog, on loopback. */
final class ReferenceServer implements AutoCloseable {
    final JdbcCatalog catalog;
    private final Server jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

    ReferenceServer(Path folder) throws Exception {
        this(folder, "file://" + folder.resolve("served"));
    }

    ReferenceServer(Path folder, String warehouse) throws Exception {
        catalog = jdbcCatalog(
                "served",
                folder,
                Map.of("uri", "jdbc:sqlite:" + folder.resolve("served.db"), "warehouse", warehouse, "clients", "1"));
        ServletContextHandler context = new ServletContextHandler();
        context.getServletHandler().setDecodeAmbiguousURIs(true);
        context.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(catalog))), "/*");
        jetty.setHandler(context);
        jetty.getConnectors()[0]
                .getConnectionFactory(HttpConnectionFactory.class)
                .getHttpConfiguration()
                .setUriCompliance(UriCompliance.UNSAFE);
        jetty.start();
    }

    static JdbcCatalog jdbcCatalog(String name, Path folder, Map<String, String> properties) {
        Map<String, String> all = new HashMap<>(Map.of("jdbc.schema-version", "V1", "jdbc.strict-mode", "true"));
        all.putAll(properties);
        all.remove("type");
        JdbcCatalog catalog = new JdbcCatalog(unused -> new LocalFiles(folder.toString()), null, true);
        catalog.initialize(name, all);
        return catalog;
    }

    URI uri() {
        return URI.create("http://127.0.0.1:" + jetty.getURI().getPort());
    }

    @Override
    public void close() throws Exception {
        jetty.stop();
        catalog.close();
    }

    /** No client of a server reads its metadata files, so those of tables in S3 stay in a folder. */
    private static final class LocalFiles implements FileIO {
        private static final long serialVersionUID = 1L;
        private final String folder;

        LocalFiles(String folder) {
            this.folder = folder;
        }

        @Override
        public InputFile newInputFile(String location) {
            InputFile file = Files.localInput(fileOf(location));
            return new InputFile() {
                @Override
                public long getLength() {
                    return file.getLength();
                }

                @Override
                public SeekableInputStream newStream() {
                    return file.newStream();
                }

                @Override
                public String location() {
                    return location;
                }

                @Override
                public boolean exists() {
                    return file.exists();
                }
            };
        }

        @Override
        public OutputFile newOutputFile(String location) {
            return Files.localOutput(fileOf(location));
        }

        @Override
        public void deleteFile(String location) {
            fileOf(location).delete();
        }

        @Override
        public Map<String, String> properties() {
            return Map.of();
        }

        private File fileOf(String location) {
            return new File(location.replaceFirst("^file:", "").replace("s3://", folder + "/s3/"));
        }
    }
}
