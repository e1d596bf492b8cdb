package dev.serac.storage.azure.internal;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.policy.AddHeadersPolicy;
import com.azure.core.http.policy.AzureSasCredentialPolicy;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.StorageSharedKeyCredentialPolicy;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who makes a request: a signature, a shared key, a token, or whatever the SDK's chain finds, in that order. */
final class AzureCredentials {
    private static final String SHARED_KEY = "adls.auth.shared-key.account.";

    private final HttpClient http;
    private @Nullable TokenCredential chain;
    private @Nullable AccessToken found;

    AzureCredentials(HttpClient http) {
        this.http = http;
    }

    HttpPipelinePolicy of(RequestTarget target, Account account) {
        StoreSettings given = target.credentials();
        String signature = account.own(given, "adls.sas-token.");
        if (signature != null) {
            return signature(signature);
        }
        String name = given.text(SHARED_KEY + "name");
        String key = given.text(SHARED_KEY + "key");
        if ((name == null) != (key == null)) {
            throw StoreSettings.invalid(SHARED_KEY + "name", "set together with " + SHARED_KEY + "key");
        }
        if (key != null && account.name().equals(name)) {
            return sharedKey(account, key, SHARED_KEY + "key");
        }
        String token = given.text("adls.token");
        if (token != null) {
            return bearer(token, target, account);
        }
        Map<String, String> connection = account.connection(target.settings());
        if (connection.containsKey("SharedAccessSignature")) {
            return signature(connection.get("SharedAccessSignature"));
        }
        if (connection.containsKey("AccountKey")) {
            return sharedKey(account, connection.get("AccountKey"), "adls.connection-string." + account.host());
        }
        // Whoever named credentials does not expect this machine's identity to stand in for them.
        if (!given.values().isEmpty()) {
            throw new StoreFailure(
                    StoreFailure.Kind.DENIED, "none of the credentials is for the account " + account.name());
        }
        requireTls(target, account);
        return bearer(tokenOfChain(), target, account);
    }

    private static HttpPipelinePolicy signature(String signature) {
        return new AzureSasCredentialPolicy(new AzureSasCredential(signature), false);
    }

    private static HttpPipelinePolicy sharedKey(Account account, String key, String property) {
        try {
            byte[] unused = Base64.getDecoder().decode(key);
        } catch (IllegalArgumentException e) {
            throw StoreSettings.invalid(property, "given with the account's key in base 64");
        }
        return new StorageSharedKeyCredentialPolicy(new StorageSharedKeyCredential(account.name(), key));
    }

    private static HttpPipelinePolicy bearer(String token, RequestTarget target, Account account) {
        requireTls(target, account);
        return new AddHeadersPolicy(new HttpHeaders().set(HttpHeaderName.AUTHORIZATION, "Bearer " + token));
    }

    private static void requireTls(RequestTarget target, Account account) {
        if (!account.endpoint(target.settings()).startsWith("https://")) {
            throw new StoreFailure(StoreFailure.Kind.DENIED, "a token is sent only over https");
        }
    }

    /** Some links of the chain start a program for each token, so one is kept until shortly before it expires. */
    private synchronized String tokenOfChain() {
        if (found == null
                || found.getExpiresAt()
                        .isBefore(OffsetDateTime.now(ZoneOffset.UTC).plusMinutes(2))) {
            try {
                if (chain == null) {
                    chain = new DefaultAzureCredentialBuilder().httpClient(http).build();
                }
                found = chain.getTokenSync(new TokenRequestContext().addScopes("https://storage.azure.com/.default"));
            } catch (RuntimeException e) {
                throw new StoreFailure(
                        StoreFailure.Kind.DENIED,
                        "Azure's credential chain gave no token: "
                                + e.getClass().getSimpleName());
            }
        }
        return found.getToken();
    }
}
