package dev.serac.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.spark.internal.host.ApplicationAttempt;
import dev.serac.spark.internal.host.Isolation;
import dev.serac.spark.internal.host.SparkCluster;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Runs Serac's commands with their heavy work on a Spark cluster. They take the arguments of {@code serac}. */
public final class SeracSpark {
    private static final int OVERHEAD_GB_PER_CORE = 2;

    private SeracSpark() {}

    /** What {@code spark-submit} starts. The process ends with the command's exit status. */
    public static void main(String[] arguments) {
        SparkConf conf =
                new SparkConf().setIfMissing("spark.app.name", "Serac").setIfMissing("spark.log.level", "WARN");
        conf.setIfMissing(
                "spark.executor.minMemoryOverhead",
                OVERHEAD_GB_PER_CORE * conf.getInt("spark.executor.cores", 1) + "g");
        SparkCluster cluster =
                new SparkCluster(() -> SparkSession.builder().config(conf).getOrCreate());
        // A cluster manager gives up on a driver that starts no session.
        Optional<String> refusal = conf.get("spark.submit.deployMode", "client").equals("cluster")
                ? ApplicationAttempt.refusal(cluster.attemptId())
                : Optional.empty();
        refusal.ifPresent(System.err::println);
        int status = refusal.isPresent()
                ? ApplicationAttempt.UNKNOWN_OUTCOME
                : Isolation.call(serac -> serac.command(cluster, List.of(arguments)));
        SparkSession.getDefaultSession().foreach(session -> {
            session.stop();
            return session;
        });
        if (status != 0) {
            System.exit(status);
        }
    }

    /**
     * Runs one command in a session that stays open, and gives what it printed on standard output. Its notices go to the process's
     * standard error. Any thread may call this, and an interrupt cancels the tasks that it waits for.
     *
     * @param arguments such as {@code "sql", "--format", "json", "-e", "CALL system.rewrite_data_files('db.t')"}
     * @throws CommandFailedException when the exit status is not 0
     */
    public static String run(SparkSession session, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status =
                Isolation.call(serac -> serac.command(new SparkCluster(() -> session), List.of(arguments), out, err));
        if (status != 0) {
            throw new CommandFailedException(status, err.toString(UTF_8).strip(), out.toString(UTF_8));
        }
        System.err.print(err.toString(UTF_8));
        return out.toString(UTF_8);
    }
}
