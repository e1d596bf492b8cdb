package dev.serac.interop.catalogs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Relays connections to PostgreSQL, and on request breaks one at the word COMMIT, which the server's reply also holds. */
final class CommitCutter implements AutoCloseable {
    enum Mode {
        PASS,
        LOSE_REQUEST,
        LOSE_REPLY
    }

    final AtomicInteger cuts = new AtomicInteger();
    volatile Mode mode = Mode.PASS;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    CommitCutter(int serverPort) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                    threads.execute(() -> relay(client, server, Mode.LOSE_REQUEST));
                    threads.execute(() -> relay(server, client, Mode.LOSE_REPLY));
                }
            } catch (IOException closed) { // The test is over.
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }

    private void relay(Socket from, Socket to, Mode cutsIn) {
        byte[] buffer = new byte[8192];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                if (mode == cutsIn && new String(buffer, 0, count, ISO_8859_1).contains("COMMIT\0")) {
                    cuts.incrementAndGet();
                    return;
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException hungUp) { // The other side is closed with it.
        }
    }
}
