package dev.serac.core.internal.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.Environment;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private final AtomicLong nowMs = new AtomicLong();
    private final List<Duration> waits = new ArrayList<>();
    private final Clock clock = new Clock() {
        @Override
        public Instant instant() {
            return Instant.ofEpochMilli(nowMs.get());
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    };
    private final Backoff backoff = new Backoff(
            Map.of(), new Environment(clock, () -> new UUID(1, 7), waits::add, Runnable::run, 1, notice -> {}));

    @Test
    void onlyAQuickTryIsFollowedByAWait() {
        nowMs.addAndGet(5_000);
        backoff.pause();
        assertThat(waits).isEmpty();

        nowMs.addAndGet(10);
        backoff.pause();
        assertThat(waits).hasSize(1);
    }
}
