package dev.serac.interop.peer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Flink with Apache Iceberg, on the catalog {@code local} of a warehouse folder. */
public final class FlinkPeer {
    private FlinkPeer() {}

    /** Each call starts a Flink, so give it all statements at once. It gives the rows of the queries among them. */
    public static List<String> execute(Path warehouse, List<String> statements)
            throws IOException, InterruptedException {
        ProcessBuilder flink = Peers.java("flink", "dev.serac.peer.flink.FlinkDriver");
        flink.command().add(warehouse.toString());
        flink.command().addAll(statements);
        return Peers.run("flink", flink, "");
    }
}
