package dev.serac.interop.peer;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Trino, on Java 25, with one catalog named {@code serac}. */
public final class TrinoPeer {
    private TrinoPeer() {}

    /**
     * Each call starts a Trino, so give it all statements at once. It gives the rows of the queries among them.
     *
     * @param catalogFile the text of the catalog's properties file
     */
    public static List<String> execute(String catalogFile, List<String> statements)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Peers.tool("java25/bin/java").toString(),
                "-Xmx3g",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                "-Duser.timezone=UTC",
                "-Djdk.attach.allowAttachSelf=true",
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                Peers.jarsOf("trino"),
                Peers.folderOf("trino")
                        .resolve("src/main/script/TrinoDriver.java")
                        .toString(),
                catalogFile));
        command.addAll(statements);
        return Peers.run("trino", Peers.process("trino", command), "");
    }
}
