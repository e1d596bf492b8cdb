package dev.serac.storage.s3.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.core.internal.storage.remote.StoreSettings;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;

/** One SDK client for each endpoint and region, all on one pool of connections. Credentials come with each request. */
final class S3Clients implements AutoCloseable {
    private static final List<String> REGIONS = List.of("client.region", "s3.region", "client.assume-role.region");
    private static final List<String> SHAPING = List.of(
            "s3.endpoint",
            "s3.path-style-access",
            "s3.cross-region-access-enabled",
            "s3.acceleration-enabled",
            "s3.dualstack-enabled");

    /** @param ownEndpoint from the properties, the environment or the profile; null on AWS itself */
    record Client(
            S3Client s3,
            SdkHttpClient http,
            Region region,
            @Nullable URI ownEndpoint) {
        String endpoint() {
            return ownEndpoint == null ? "https://s3." + region + ".amazonaws.com" : ownEndpoint.toString();
        }
    }

    private final ConnectionPools pools = new ConnectionPools();
    /** A client holds no connections of its own, so one that drops out needs no closing. */
    private final Cache<StoreSettings, Client> clients =
            Caffeine.newBuilder().maximumSize(64).build();

    Client of(StoreSettings settings) {
        Map<String, String> shaping = new TreeMap<>(settings.values());
        shaping.keySet()
                .removeIf(
                        name -> !SHAPING.contains(name) && !REGIONS.contains(name) && !name.startsWith("http-client."));
        return clients.get(new StoreSettings(shaping), this::build);
    }

    @Override
    public void close() {
        pools.close();
    }

    private Client build(StoreSettings settings) {
        URI endpoint = settings.url("s3.endpoint");
        Region known = region(settings, endpoint == null);
        Region region = known == null ? Region.US_EAST_1 : known;
        SdkHttpClient http = pools.of(settings);
        S3Client s3 = S3Client.builder()
                .httpClient(http)
                .region(region)
                .endpointOverride(endpoint)
                .forcePathStyle(settings.flag("s3.path-style-access", false))
                .crossRegionAccessEnabled(
                        settings.flag("s3.cross-region-access-enabled", known == null && endpoint == null))
                .accelerate(settings.flag("s3.acceleration-enabled", false))
                .dualstackEnabled(settings.flag("s3.dualstack-enabled", false) ? true : null)
                .credentialsProvider(AnonymousCredentialsProvider.create())
                .putAuthScheme(new DelegatingAuthScheme())
                // Many compatible stores know neither chunked signing nor the newer checksums. All know Content-MD5.
                .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create())
                .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build();
        return new Client(
                s3,
                http,
                region,
                s3.serviceClientConfiguration().endpointOverride().orElse(null));
    }

    /** The machine's own region says nothing about a store that is not AWS. */
    private static @Nullable Region region(StoreSettings settings, boolean onAws) {
        for (String name : REGIONS) {
            String region = settings.text(name);
            if (region != null) {
                if (!region.matches("[\\w-]+")) {
                    throw StoreSettings.invalid(name, "a region's name, such as eu-west-1");
                }
                return Region.of(region);
            }
        }
        AwsRegionProvider chain = onAws
                ? new DefaultAwsRegionProviderChain()
                : new AwsRegionProviderChain(new SystemSettingsRegionProvider(), new AwsProfileRegionProvider());
        try {
            return chain.getRegion();
        } catch (SdkClientException none) {
            return null;
        }
    }
}
