package dev.serac.server.internal.http;

import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Closes the connections that keep the server waiting: each at its deadline, and the longest waiting when there are too
 * many or their replies hold too much memory. Jetty's idle time-out cannot, since every byte restarts it. A connection
 * whose request is being worked on is never closed. Thread-safe.
 */
final class SlowClients implements Connection.Listener {
    /** A reply that is younger is taken to be on its way. */
    private static final long REPLY_GRACE = Duration.ofSeconds(1).toNanos();

    private static final long SLOWEST_BYTES_A_SECOND = 64 << 10;

    /** @param reply null unless it is large */
    @SuppressWarnings("ArrayRecordComponent")
    private record Wait(long since, long nanos, byte @Nullable [] reply) {}

    private final HttpLimits limits;
    /** The longest wait is first. */
    private final Map<Connection, Wait> waits = new LinkedHashMap<>();
    /** Many replies may be one cached array. */
    private final IdentityHashMap<byte[], Integer> replies = new IdentityHashMap<>();

    private long replyBytes;
    private int open;

    SlowClients(HttpLimits limits) {
        this.limits = limits;
    }

    @Override
    public void onOpened(Connection connection) {
        // With TLS a socket has two connections, of which one speaks HTTP.
        if (connection instanceof ConnectionMetaData) {
            Connection longest = null;
            synchronized (this) {
                begin(connection, betweenRequests(), null);
                if (++open > limits.connections() && !waits.isEmpty()) {
                    longest = waits.keySet().iterator().next();
                    end(longest);
                }
            }
            if (longest != null) {
                longest.getEndPoint().close();
            }
        }
    }

    @Override
    public synchronized void onClosed(Connection connection) {
        if (connection instanceof ConnectionMetaData) {
            open--;
            end(connection);
        }
    }

    synchronized void working(Connection connection) {
        end(connection);
    }

    /** For the next request's headers, or for a body, whose reader gives up sooner. */
    synchronized void receiving(Connection connection) {
        begin(connection, betweenRequests(), null);
    }

    void sending(Connection connection, byte[] reply) {
        boolean large = reply.length > HttpLimits.SMALL_BYTES;
        boolean crowded;
        synchronized (this) {
            begin(
                    connection,
                    limits.patience().plusSeconds(reply.length / SLOWEST_BYTES_A_SECOND),
                    large ? reply : null);
            crowded = large && replyBytes > limits.replyBytes();
        }
        if (crowded) {
            sweep();
        }
    }

    void sweep() {
        List<Connection> late = new ArrayList<>();
        synchronized (this) {
            long now = System.nanoTime();
            for (Map.Entry<Connection, Wait> entry : new LinkedHashMap<>(waits).entrySet()) {
                Wait wait = entry.getValue();
                boolean inTheWay = wait.reply != null && replyBytes > limits.replyBytes() && replies.size() > 1;
                if (now - wait.since > (inTheWay ? REPLY_GRACE : wait.nanos)) {
                    late.add(entry.getKey());
                    end(entry.getKey());
                }
            }
        }
        late.forEach(connection -> connection.getEndPoint().close());
    }

    /** The time for which a connection may be idle, and then that for the headers. */
    private Duration betweenRequests() {
        return limits.patience().multipliedBy(3);
    }

    private void begin(Connection connection, Duration most, byte @Nullable [] reply) {
        end(connection);
        if (connection.getEndPoint().isOpen()) {
            waits.put(connection, new Wait(System.nanoTime(), most.toNanos(), reply));
            if (reply != null && replies.merge(reply, 1, Integer::sum) == 1) {
                replyBytes += reply.length;
            }
        }
    }

    private void end(Connection connection) {
        Wait wait = waits.remove(connection);
        if (wait != null
                && wait.reply != null
                && replies.computeIfPresent(wait.reply, (reply, users) -> users == 1 ? null : users - 1) == null) {
            replyBytes -= wait.reply.length;
        }
    }
}
