package dev.serac.catalog.rest.internal.auth;

import dev.serac.catalog.rest.internal.http.Request;
import dev.serac.catalog.rest.internal.http.RestSettings;
import dev.serac.catalog.rest.internal.http.SignIn;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;

/** AWS's Signature Version 4, by the SDK's signer. A token of another sign-in travels beside it, as {@code Original-Authorization}. */
final class SigV4SignIn implements SignIn {
    private static final String AUTHORIZATION = "Authorization";
    private static final String KEY_ID = "rest.access-key-id";
    private static final String SECRET = "rest.secret-access-key";
    private static final String SETTINGS = "'" + KEY_ID + "' and '" + SECRET
            + "' (or AWS's default credentials), 'rest.signing-name' and 'rest.signing-region'";
    private static final Pattern KNOWN_HOST =
            Pattern.compile("(glue|s3tables)\\.([a-z0-9-]+)\\.amazonaws\\.com(\\.cn)?");

    private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
    private final String catalog;
    private final SignIn inner;
    private final AwsCredentialsProvider credentials;
    private final String service;
    private final String region;

    private SigV4SignIn(RestSettings settings, SignIn inner) {
        Optional<Matcher> host = Optional.of(
                        KNOWN_HOST.matcher(URI.create(settings.base()).getHost()))
                .filter(Matcher::matches);
        this.catalog = settings.catalog();
        this.inner = inner;
        this.credentials = credentialsOf(settings);
        this.service = settings.find("rest.signing-name")
                .or(() -> host.map(parts -> parts.group(1)))
                .orElse("execute-api");
        this.region = settings.find("rest.signing-region")
                .or(() -> host.map(parts -> parts.group(2)))
                .or(() -> settings.find("client.region"))
                .orElseGet(() -> defaultRegion(settings));
    }

    /** Gives the interface, so that verifying the caller loads neither this class nor the SDK. */
    static SignIn of(RestSettings settings, SignIn inner) {
        return new SigV4SignIn(settings, inner);
    }

    @Override
    public Request sign(Request request) {
        SdkHttpRequest.Builder unsigned = SdkHttpRequest.builder()
                .method(SdkHttpMethod.fromValue(request.method()))
                .uri(request.uri());
        inner.sign(request)
                .headers()
                .forEach((name, value) -> unsigned.putHeader(
                        name.equalsIgnoreCase(AUTHORIZATION) ? "Original-" + AUTHORIZATION : name, value));
        AwsCredentials identity = identity();
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        signer.sign(signing -> signing.identity(identity)
                        .request(unsigned.build())
                        .payload(ContentStreamProvider.fromByteArray(request.bytes()))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region))
                .request()
                .forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
        // The JDK's client sets these itself, to the same values.
        List.of("Host", "Content-Length").forEach(headers::remove);
        return new Request(request.method(), request.uri(), headers, request.body());
    }

    @Override
    public String settings() {
        return SETTINGS;
    }

    @Override
    public boolean renewAfter(Request refused) {
        return inner.renewAfter(refused);
    }

    private AwsCredentials identity() {
        try {
            return credentials.resolveCredentials();
        } catch (SdkException e) {
            throw new StorageException(
                    "No AWS credentials were found for the catalog " + catalog + ". Set its '" + KEY_ID + "' and '"
                            + SECRET + "', or AWS_PROFILE.",
                    e);
        }
    }

    private static AwsCredentialsProvider credentialsOf(RestSettings settings) {
        if (settings.find(KEY_ID).isPresent() || settings.find(SECRET).isPresent()) {
            String id = settings.require(KEY_ID);
            String secret = settings.require(SECRET);
            return StaticCredentialsProvider.create(settings.find("rest.session-token")
                    .<AwsCredentials>map(token -> AwsSessionCredentials.create(id, secret, token))
                    .orElseGet(() -> AwsBasicCredentials.create(id, secret)));
        }
        // To pass over these would make the requests as someone else.
        for (String key : List.of("client.assume-role.arn", "client.credentials-provider")) {
            if (settings.find(key)
                    .filter(value -> !value.endsWith(".DefaultCredentialsProvider"))
                    .isPresent()) {
                throw new UnsupportedFeatureException(
                        "Serac does not sign requests to the catalog " + settings.catalog() + " by '" + key
                                + "'. Put the role in an AWS profile (role_arn), and set AWS_PROFILE.");
            }
        }
        return DefaultCredentialsProvider.builder().build();
    }

    private static String defaultRegion(RestSettings settings) {
        try {
            return DefaultAwsRegionProviderChain.builder().build().getRegion().id();
        } catch (SdkException none) {
            throw settings.wrong("rest.signing-region", "is missing");
        }
    }
}
