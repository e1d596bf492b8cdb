package dev.serac.spark.internal.isolated;

import dev.serac.cli.internal.Main;
import dev.serac.cli.internal.output.Terminal;
import dev.serac.internal.SeracBuilder;
import dev.serac.spark.internal.bridge.Cluster;
import dev.serac.spark.internal.bridge.SeracEntryPoint;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** The way into Serac from Spark's side. */
public final class IsolatedSerac implements SeracEntryPoint {
    private final Worker worker = new Worker();

    @Override
    public int command(Cluster cluster, List<String> arguments) {
        return Main.runAsProcess(onto(cluster), arguments.toArray(String[]::new));
    }

    @Override
    public int command(Cluster cluster, List<String> arguments, OutputStream out, OutputStream err) {
        return Main.run(
                new Terminal(InputStream.nullInputStream(), out, err, false),
                onto(cluster),
                arguments.toArray(String[]::new));
    }

    @Override
    public byte[] run(SeracEntryPoint.Attempt attempt, byte[] task, Iterator<byte[]> chunks) {
        return worker.run(attempt, task, chunks);
    }

    @Override
    public void emit(SeracEntryPoint.Attempt attempt, byte[] source, int parts, ObjIntConsumer<byte[]> sink) {
        worker.emit(attempt, source, parts, sink);
    }

    private static Consumer<SeracBuilder> onto(Cluster cluster) {
        return builder -> builder.runners(catalogs -> ClusterRunner.factory(cluster, catalogs));
    }
}
