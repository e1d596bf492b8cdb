package dev.serac.interop.peer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** PyIceberg, on the catalog {@code local} of a warehouse folder. */
public final class PyIcebergPeer {
    private PyIcebergPeer() {}

    /** Runs Python that has the names {@code catalog}, {@code pa} and {@code pc}, and gives the lines that it prints. */
    public static List<String> run(Path warehouse, String python) throws IOException, InterruptedException {
        List<String> command = List.of(
                Peers.tool("pyiceberg/bin/python").toString(),
                "-I",
                Peers.source("python/peer.py").toString(),
                warehouse.toString());
        return Peers.run("pyiceberg", Peers.process("pyiceberg", command), python);
    }
}
