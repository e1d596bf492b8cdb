package dev.serac.catalog.rest.internal.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.catalog.rest.internal.http.Request;
import dev.serac.catalog.rest.internal.http.RestSettings;
import dev.serac.catalog.rest.internal.http.RetryingClient;
import dev.serac.catalog.rest.internal.http.SignIn;
import dev.serac.error.UnsupportedFeatureException;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Chooses how to sign in. Only the user's properties count: a server cannot ask for other credentials. */
public final class SignIns {
    public static final SignIn NONE = new Fixed(Map.of(), "'credential', 'token' or 'rest.auth.type'");

    private static final String TYPE = "rest.auth.type";

    private SignIns() {}

    /** @param anonymous makes the requests for tokens */
    public static SignIn of(RestSettings settings, RetryingClient anonymous) {
        return ofType(TYPE, settings.flag("rest.sigv4-enabled") ? "sigv4" : implied(settings), settings, anonymous);
    }

    public static SignIn bearer(String token) {
        return new Fixed(Map.of("Authorization", "Bearer " + token.strip()), "'token', which may have expired");
    }

    private static SignIn ofType(String key, String implied, RestSettings settings, RetryingClient anonymous) {
        String given = settings.find(key).orElse(implied).toLowerCase(Locale.ROOT);
        // Iceberg also takes the name of a class.
        String type = given.replaceFirst("^org\\.apache\\.iceberg\\..*\\.(?:rest)?(\\w+?)(?:auth)?manager$", "$1");
        if (type.equals("sigv4") && key.equals(TYPE)) {
            SignIn inner = ofType("rest.auth.sigv4.delegate-auth-type", implied(settings), settings, anonymous);
            return needing("serac-storage-s3", type, () -> SigV4SignIn.of(settings, inner));
        }
        return switch (type) {
            case "none", "noop" -> NONE;
            case "basic" -> basic(settings);
            case "oauth2" ->
                settings.find("credential").isPresent()
                        ? new OAuth2SignIn(settings, anonymous)
                        : settings.find("token").map(SignIns::bearer).orElse(NONE);
            case "google" -> needing("serac-storage-gcs", type, () -> GoogleSignIn.of(settings));
            default ->
                throw new UnsupportedFeatureException("The catalog " + settings.catalog() + " has '" + given
                        + "' as its '" + key + "'. Serac supports none, basic, oauth2, sigv4 and google.");
        };
    }

    private static String implied(RestSettings settings) {
        return settings.find("rest.auth.basic.username").isPresent() ? "basic" : "oauth2";
    }

    private static SignIn basic(RestSettings settings) {
        String pair = settings.require("rest.auth.basic.username") + ":" + settings.require("rest.auth.basic.password");
        return new Fixed(
                Map.of("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8))),
                "'rest.auth.basic.username' and 'rest.auth.basic.password'");
    }

    private static SignIn needing(String artifact, String type, Supplier<SignIn> signIn) {
        try {
            return signIn.get();
        } catch (NoClassDefFoundError missing) {
            throw new UnsupportedFeatureException("Signing in with '" + type + "' needs the artifact dev.serac:"
                    + artifact + ". Add it to the class path.");
        }
    }

    private record Fixed(
            Map<String, String> headers, @Override String settings) implements SignIn {
        @Override
        public Request sign(Request request) {
            return request.with(headers);
        }

        @Override
        public String toString() {
            return settings;
        }
    }
}
