package dev.serac.interop.peer;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Map;

/** The one Spark of a test run. It starts on first use, and ends when this JVM does, because its input then closes. */
final class SparkProcess {
    private static SparkProcess running;

    private final ObjectOutputStream requests;
    private final ObjectInputStream replies;

    private SparkProcess() throws IOException {
        Process process =
                Peers.java("spark", "dev.serac.peer.spark.SparkDriver").start();
        requests = new ObjectOutputStream(process.getOutputStream());
        requests.flush();
        replies = new ObjectInputStream(process.getInputStream());
    }

    static synchronized Map<?, ?> ask(
            Map<String, String> properties, String catalog, String sql, List<String> expressions) {
        try {
            if (running == null) {
                running = new SparkProcess();
            }
            running.requests.writeObject(List.of(properties, catalog, sql, List.copyOf(expressions)));
            running.requests.reset();
            running.requests.flush();
            return (Map<?, ?>) running.replies.readObject();
        } catch (IOException | ClassNotFoundException e) {
            running = null;
            throw new IllegalStateException("Spark stopped. See " + Peers.log("spark"), e);
        }
    }
}
