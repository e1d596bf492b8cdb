package dev.serac.storage.gcs.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.auth.Retryable;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ImpersonatedCredentials;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who makes a request: nobody, a given token, Application Default Credentials, or an account that either impersonates. */
final class GcsCredentials {
    private static final String IMPERSONATE = "gcs.impersonate.";
    private static final String SCOPES = "https://www.googleapis.com/auth/";

    private record Impersonation(StoreSettings credentials, Map<String, String> options) {}

    private final Cache<Impersonation, GoogleCredentials> impersonations =
            Caffeine.newBuilder().maximumSize(64).build();
    private @Nullable GoogleCredentials chain;

    /** The headers that sign a request in. */
    Map<String, List<String>> of(RequestTarget target, String endpoint) {
        StoreSettings given = target.credentials();
        String account = given.text(IMPERSONATE + "service-account");
        if (given.flag("gcs.no-auth", false)) {
            if (given.text("gcs.oauth2.token") != null || account != null) {
                throw StoreSettings.invalid("gcs.no-auth", "false where credentials are given");
            }
            return Map.of();
        }
        GoogleCredentials credentials = account == null
                ? own(given)
                : impersonations.get(
                        new Impersonation(given, target.settings().under(IMPERSONATE)),
                        key -> impersonate(account, given, target.settings()));
        try {
            return credentials.getRequestMetadata(URI.create(endpoint));
        } catch (IOException e) {
            boolean passing = e instanceof Retryable retryable && retryable.isRetryable();
            throw new StoreFailure(
                    passing ? StoreFailure.Kind.PASSING : StoreFailure.Kind.DENIED,
                    "Google gave no token for the credentials");
        }
    }

    private GoogleCredentials own(StoreSettings given) {
        String token = given.text("gcs.oauth2.token");
        return token == null
                ? chain()
                : GoogleCredentials.create(
                        AccessToken.newBuilder().setTokenValue(token).build());
    }

    private synchronized GoogleCredentials chain() {
        if (chain == null) {
            try {
                chain = GoogleCredentials.getApplicationDefault().createScoped(SCOPES + "cloud-platform");
            } catch (IOException e) {
                throw new StoreFailure(StoreFailure.Kind.DENIED, "no credentials were found");
            }
        }
        return chain;
    }

    private GoogleCredentials impersonate(String account, StoreSettings given, StoreSettings settings) {
        return ImpersonatedCredentials.create(
                own(given),
                account,
                names(settings.text(IMPERSONATE + "delegates", "")).toList(),
                names(settings.text(IMPERSONATE + "scopes", "cloud-platform"))
                        .map(scope -> scope.contains("://") ? scope : SCOPES + scope)
                        .toList(),
                settings.number(IMPERSONATE + "lifetime-seconds", 3600, 1, 43_200));
    }

    private static Stream<String> names(String list) {
        return Stream.of(list.split(",")).map(String::strip).filter(name -> !name.isEmpty());
    }
}
