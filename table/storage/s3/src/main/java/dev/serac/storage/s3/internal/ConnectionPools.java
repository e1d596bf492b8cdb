package dev.serac.storage.s3.internal;

import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.error.InvalidInputException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;

/** One pool for each way of setting {@code http-client.*}, which is nearly always one. */
final class ConnectionPools implements AutoCloseable {
    private static final int MOST_POOLS = 16;
    private static final String APACHE = "http-client.apache.";

    private final Map<Map<String, String>, SdkHttpClient> pools = new HashMap<>();

    synchronized SdkHttpClient of(StoreSettings settings) {
        return pools.computeIfAbsent(settings.under("http-client."), key -> {
            if (pools.size() == MOST_POOLS) {
                throw new InvalidInputException("The catalog's tables set http-client.* in more than " + MOST_POOLS
                        + " ways. Set these properties once, for the whole catalog.");
            }
            return build(settings);
        });
    }

    @Override
    public synchronized void close() {
        pools.values().forEach(SdkHttpClient::close);
        pools.clear();
    }

    private static SdkHttpClient build(StoreSettings settings) {
        return Apache5HttpClient.builder()
                .connectionTimeout(time(settings, "connection-timeout-ms", 5_000))
                .socketTimeout(time(settings, "socket-timeout-ms", 30_000))
                .connectionAcquisitionTimeout(time(settings, "connection-acquisition-timeout-ms", 60_000))
                // S3 closes a connection that has been idle for some 20 seconds.
                .connectionMaxIdleTime(time(settings, "connection-max-idle-time-ms", 15_000))
                .connectionTimeToLive(time(settings, "connection-time-to-live-ms", 600_000))
                .maxConnections(settings.number(APACHE + "max-connections", 128, 1, 100_000))
                .expectContinueEnabled(settings.flag(APACHE + "expect-continue-enabled", false))
                .tcpKeepAlive(settings.flag(APACHE + "tcp-keep-alive-enabled", false))
                .useIdleConnectionReaper(settings.flag(APACHE + "use-idle-connection-reaper-enabled", true))
                .proxyConfiguration(ProxyConfiguration.builder()
                        .endpoint(settings.url("http-client.proxy-endpoint"))
                        .useSystemPropertyValues(settings.flag("http-client.proxy-use-system-property-values", true))
                        .useEnvironmentVariableValues(
                                settings.flag("http-client.proxy-use-environment-variable-values", true))
                        .build())
                .build();
    }

    private static Duration time(StoreSettings settings, String name, int standard) {
        int other = settings.number("http-client.urlconnection." + name, standard, 1, Integer.MAX_VALUE);
        return Duration.ofMillis(settings.number(APACHE + name, other, 1, Integer.MAX_VALUE));
    }
}
