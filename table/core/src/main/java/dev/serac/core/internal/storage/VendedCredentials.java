package dev.serac.core.internal.storage;

import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Credentials that a catalog hands out, as Iceberg's properties, with their expiry among them. They are renewed shortly
 * before they expire, and when the store turns them down.
 */
public final class VendedCredentials {
    private static final Duration MARGIN = Duration.ofMinutes(5);
    /** Keeps a store that refuses every request, or a catalog that is down, from being asked once for each file. */
    private static final Duration PAUSE = Duration.ofSeconds(5);

    private final Supplier<Map<String, String>> renewal;
    private final Clock clock;
    private Map<String, String> properties;
    private Instant renewAt;
    private Instant quietUntil = Instant.MIN;

    /** @param renewal gives new properties. It is called by one thread at a time. */
    public VendedCredentials(Map<String, String> properties, Supplier<Map<String, String>> renewal, Clock clock) {
        this.renewal = renewal;
        this.clock = clock;
        this.properties = Map.copyOf(properties);
        renewAt = renewalTime(properties, clock.instant());
    }

    public synchronized Map<String, String> current() {
        if (!clock.instant().isBefore(renewAt)) {
            try {
                renew();
            } catch (SeracException e) {
                if (e instanceof CancelledException || !clock.instant().isBefore(expiryOf(properties))) {
                    throw e;
                }
                renewAt = clock.instant().plus(PAUSE);
            }
        }
        return properties;
    }

    /** Says that the store turned these down, and answers whether there are others to try. */
    public synchronized boolean replace(Map<String, String> refused) {
        if (properties.equals(refused) && !clock.instant().isBefore(quietUntil)) {
            quietUntil = clock.instant().plus(PAUSE);
            renew();
        }
        return !properties.equals(refused);
    }

    /** What they hold now, however old. */
    public synchronized Map<String, String> latest() {
        return properties;
    }

    private void renew() {
        properties = Map.copyOf(renewal.get());
        renewAt = renewalTime(properties, clock.instant());
    }

    /** Credentials that live for less than twice the margin are renewed halfway. */
    private static Instant renewalTime(Map<String, String> properties, Instant now) {
        Instant expiry = expiryOf(properties);
        Duration half = Duration.ofSeconds(expiry.getEpochSecond() - now.getEpochSecond())
                .dividedBy(2);
        return expiry.minus(half.compareTo(MARGIN) < 0 ? half : MARGIN);
    }

    private static Instant expiryOf(Map<String, String> properties) {
        return properties.entrySet().stream()
                .filter(property -> StorageProperties.isExpiry(property.getKey())
                        && property.getValue().matches("\\d{1,18}"))
                .map(property -> Instant.ofEpochMilli(Long.parseLong(property.getValue())))
                .min(Instant::compareTo)
                .orElse(Instant.MAX);
    }
}
