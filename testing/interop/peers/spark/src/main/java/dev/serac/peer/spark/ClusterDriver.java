package dev.serac.peer.spark;

import static java.util.stream.Collectors.joining;

import dev.serac.spark.CommandFailedException;
import dev.serac.spark.SeracSpark;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/**
 * A user's application with a session of its own, which it hands to Serac. It answers requests from standard input until that
 * closes: an engine and its arguments, for an exit status, an output and a message.
 */
public final class ClusterDriver {
    private ClusterDriver() {}

    public static void main(String[] unused) throws IOException, ClassNotFoundException {
        ObjectOutputStream replies = new ObjectOutputStream(new FileOutputStream(FileDescriptor.out));
        replies.flush();
        System.setOut(System.err);
        SparkSession session = SparkSession.builder().getOrCreate();
        try (ObjectInputStream requests = new ObjectInputStream(System.in)) {
            while (true) {
                List<?> request = (List<?>) requests.readObject();
                String[] arguments = ((List<?>) request.get(1))
                        .stream().map(String.class::cast).toArray(String[]::new);
                replies.writeObject(answer(session, request.get(0).equals("serac"), arguments));
                replies.flush();
            }
        } catch (EOFException testsAreOver) {
            // That is how it is told to stop.
        } finally {
            session.stop();
        }
    }

    private static List<Object> answer(SparkSession session, boolean bySerac, String[] arguments) {
        try {
            String output = bySerac
                    ? SeracSpark.run(session, arguments)
                    : session.sql(arguments[0]).collectAsList().stream()
                            .map(row -> row.mkString(",") + "\n")
                            .collect(joining());
            return List.of(0, output, "");
        } catch (CommandFailedException e) {
            return List.of(e.status(), e.output(), String.valueOf(e.getMessage()));
        } catch (Exception refusal) {
            return List.of(1, "", refusal.toString());
        }
    }
}
