package dev.serac.core.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.StorageException;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VendedCredentialsTest {
    private long seconds;
    private int renewals;
    private boolean catalogIsDown;

    @Test
    void areRenewedFiveMinutesBeforeTheyExpire() {
        VendedCredentials credentials = lasting(3600);
        assertThat(tokenAt(3299, credentials)).isEqualTo("0");
        assertThat(tokenAt(3300, credentials)).isEqualTo("1");
        assertThat(tokenAt(3700, credentials)).isEqualTo("1");
    }

    @Test
    void shortOnesAreRenewedHalfway() {
        VendedCredentials credentials = lasting(60);
        assertThat(tokenAt(29, credentials)).isEqualTo("0");
        assertThat(tokenAt(30, credentials)).isEqualTo("1");
    }

    @Test
    void aFailedRenewalMattersOnlyOnceTheyHaveExpired() {
        VendedCredentials credentials = lasting(3600);
        catalogIsDown = true;
        assertThat(tokenAt(3400, credentials)).isEqualTo("0");
        assertThat(tokenAt(3401, credentials)).isEqualTo("0");
        assertThat(renewals).isEqualTo(1);
        assertThatThrownBy(() -> tokenAt(3600, credentials)).hasMessage("The catalog is down.");
    }

    @Test
    void refusalsDoNotFloodTheCatalog() {
        VendedCredentials credentials = lasting(3600);
        Map<String, String> first = credentials.current();
        assertThat(credentials.replace(first)).isTrue();
        assertThat(credentials.replace(first)).isTrue();
        assertThat(credentials.replace(credentials.current())).isFalse();
        assertThat(renewals).isEqualTo(1);
        seconds = 5;
        assertThat(credentials.replace(credentials.current())).isTrue();
    }

    private String tokenAt(long time, VendedCredentials credentials) {
        seconds = time;
        return credentials.current().get("gcs.oauth2.token");
    }

    private VendedCredentials lasting(long lifetime) {
        InstantSource time = () -> Instant.ofEpochSecond(seconds);
        Clock clock = time.withZone(ZoneOffset.UTC);
        return new VendedCredentials(
                issue(lifetime),
                () -> {
                    renewals++;
                    if (catalogIsDown) {
                        throw new StorageException("The catalog is down.", null);
                    }
                    return issue(lifetime);
                },
                clock);
    }

    private Map<String, String> issue(long lifetime) {
        return Map.of(
                "gcs.oauth2.token", String.valueOf(renewals),
                "gcs.oauth2.token-expires-at", String.valueOf((seconds + lifetime) * 1000));
    }
}
