package dev.serac.spark.internal.host;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;

/** The disks that Spark's cluster manager gave this process. It clears them after a process that was killed. */
final class LocalFolders {
    private LocalFolders() {}

    /** Numbers that differ are spread over the disks. */
    static Path pick(long number) {
        SparkEnv spark = SparkEnv.get();
        String[] folders = Stream.of("LOCAL_DIRS", "SPARK_EXECUTOR_DIRS", "SPARK_LOCAL_DIRS")
                .flatMap(name -> Stream.ofNullable(System.getenv(name)))
                .findFirst()
                .orElseGet(() -> (spark != null ? spark.conf() : new SparkConf())
                        .get("spark.local.dir", System.getProperty("java.io.tmpdir")))
                .split("[," + File.pathSeparator + "]");
        try {
            return Files.createDirectories(Path.of(folders[(int) (number % folders.length)]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
