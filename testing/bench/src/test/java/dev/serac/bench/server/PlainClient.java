package dev.serac.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.util.UUID;

/** One HTTP connection that does as little as it can, so that the cores go to the server. */
final class PlainClient implements AutoCloseable {
    private final Socket socket;
    private final InputStream in;
    private final String host;
    private final byte[] discarded = new byte[1 << 16];

    PlainClient(URI server) throws IOException {
        this.socket = new Socket(server.getHost(), server.getPort());
        socket.setTcpNoDelay(true);
        this.in = new BufferedInputStream(socket.getInputStream());
        this.host = server.getAuthority();
    }

    /** Gives the status, once the whole reply has arrived. */
    int send(String path, String body, boolean withKey) throws IOException {
        String head = (body.isEmpty() ? "GET " : "POST ") + path + " HTTP/1.1\r\nHost: " + host + "\r\n"
                + (withKey ? "Idempotency-Key: " + UUID.randomUUID() + "\r\n" : "")
                + (body.isEmpty() ? "" : "Content-Type: application/json\r\nContent-Length: " + body.length() + "\r\n");
        socket.getOutputStream().write((head + "\r\n" + body).getBytes(UTF_8));
        int status = Integer.parseInt(line().split(" ")[1]);
        int length = -1;
        for (String header = line(); !header.isEmpty(); header = line()) {
            if (header.regionMatches(true, 0, "Content-Length:", 0, 15)) {
                length = Integer.parseInt(header.substring(15).strip());
            }
        }
        if (length >= 0) {
            discard(length);
        }
        for (int chunk = length; length < 0 && chunk != 0; line()) {
            chunk = Integer.parseInt(line(), 16);
            discard(chunk);
        }
        return status;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void discard(int length) throws IOException {
        for (int left = length; left > 0; left -= discarded.length) {
            in.readNBytes(discarded, 0, Math.min(left, discarded.length));
        }
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new IOException("The server closed the connection");
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
