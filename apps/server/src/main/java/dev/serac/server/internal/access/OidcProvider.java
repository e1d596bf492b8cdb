package dev.serac.server.internal.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.server.internal.reply.HttpError;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An outside provider whose signed JWTs name principals. It is first asked for its keys when a token needs them. */
public final class OidcProvider {
    private static final int TIMEOUT_MS = 5000;
    private static final int MAX_DOCUMENT_BYTES = 1 << 20;
    private static final Duration KEYS_KEPT = Duration.ofMinutes(5);
    private static final Duration OUTAGE_BORNE = Duration.ofHours(1);
    /** Tokens with made-up key ids must not make us flood the provider. */
    private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(5);

    /** @param claim the one whose value is the principal's name */
    public record Settings(String issuer, String audience, String claim) {
        public Settings {
            secureAddress(issuer);
            if (audience.isBlank() || claim.isBlank()) {
                throw new InvalidInputException(
                        "An OIDC provider needs --oidc-audience, or tokens meant for any other service would do here.");
            }
        }
    }

    private final Settings settings;
    private final Clock clock;
    private final Consumer<String> notices;
    private final DefaultResourceRetriever web =
            new DefaultResourceRetriever(TIMEOUT_MS, TIMEOUT_MS, MAX_DOCUMENT_BYTES);
    private @Nullable DefaultJWTProcessor<SecurityContext> processor;
    private long nextDiscoveryMs;

    public OidcProvider(Settings settings, Clock clock, Consumer<String> notices) {
        this.settings = settings;
        this.clock = clock;
        this.notices = notices;
    }

    /** The name in a token, once its signature, issuer, audience and times are checked. */
    String nameIn(String token) {
        SignedJWT jwt = parse(token);
        try {
            JWTClaimsSet claims = processor().process(jwt, null);
            // Some providers let anyone enter any address.
            if (settings.claim.equals("email") && "false".equals(String.valueOf(claims.getClaim("email_verified")))) {
                throw HttpError.notSignedIn("The token is refused: its email address is not verified.");
            }
            if (claims.getClaim(settings.claim) instanceof String name) {
                return name;
            }
            throw HttpError.notSignedIn("The token is refused: its claim '" + settings.claim + "' is not text.");
        } catch (RateLimitReachedException e) {
            throw HttpError.notSignedIn("The token is refused: its key is not among the OIDC provider's.");
        } catch (KeySourceException e) {
            throw unreachable(e.getMessage());
        } catch (BadJOSEException | JOSEException e) {
            throw HttpError.notSignedIn("The token is refused: " + e.getMessage() + ".");
        }
    }

    private static SignedJWT parse(String token) {
        try {
            return SignedJWT.parse(token);
        } catch (ParseException | RuntimeException e) {
            // The parser meets some headers, such as a JSON null, with an unchecked exception.
            throw HttpError.notSignedIn("The token is neither one of this server's nor a signed JWT.");
        }
    }

    private synchronized DefaultJWTProcessor<SecurityContext> processor() {
        if (processor == null) {
            if (clock.millis() < nextDiscoveryMs) {
                throw unreachable(null);
            }
            try {
                processor = discover();
            } catch (IOException | DamagedFileException | InvalidInputException e) {
                nextDiscoveryMs = clock.millis() + BETWEEN_FETCHES.toMillis();
                throw unreachable(e.toString());
            }
        }
        return processor;
    }

    private DefaultJWTProcessor<SecurityContext> discover() throws IOException {
        String address = Location.child(settings.issuer, ".well-known/openid-configuration");
        JsonObject document = JsonObject.of(
                Json.parse(web.retrieveResource(URI.create(address).toURL()).getContent(), address), address);
        if (!document.string("issuer").equals(settings.issuer)) {
            throw new IOException(
                    "it calls itself " + document.string("issuer") + "; give exactly that to --oidc-issuer");
        }
        // Never a shared-secret algorithm, with which a public key would sign.
        Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
        algorithms.addAll(JWSAlgorithm.Family.EC);
        DefaultJWTProcessor<SecurityContext> made = new DefaultJWTProcessor<>();
        made.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        made.setJWSKeySelector(new JWSVerificationKeySelector<>(
                algorithms,
                JWKSourceBuilder.create(
                                secureAddress(document.string("jwks_uri")).toURL(), web)
                        .cache(KEYS_KEPT.toMillis(), 3L * TIMEOUT_MS)
                        .refreshAheadCache(false)
                        .rateLimited(BETWEEN_FETCHES.toMillis())
                        .outageTolerant(OUTAGE_BORNE.toMillis())
                        .build()));
        made.setJWTClaimsSetVerifier(
                new DefaultJWTClaimsVerifier<>(
                        settings.audience,
                        new JWTClaimsSet.Builder().issuer(settings.issuer).build(),
                        new HashSet<>(List.of("exp", settings.claim))) {
                    @Override
                    protected Date currentTime() {
                        return Date.from(clock.instant());
                    }
                });
        return made;
    }

    private HttpError unreachable(@Nullable String reason) {
        if (reason != null) {
            notices.accept("warning: Cannot get the keys of " + settings.issuer + ": " + reason);
        }
        return HttpError.unavailable("The OIDC provider's keys cannot be had just now. The server's log says why.");
    }

    private static URI secureAddress(String text) {
        try {
            URI uri = new URI(text);
            if (uri.getHost() != null
                    && ("https".equals(uri.getScheme())
                            || ("http".equals(uri.getScheme()) && Authenticator.isLoopback(uri.getHost())))) {
                return uri;
            }
        } catch (URISyntaxException e) {
            throw new InvalidInputException("'" + text + "' is no URL: " + e.getReason() + ".", e);
        }
        throw new InvalidInputException("An OIDC provider's address must be an https URL, and '" + text + "' is not.");
    }
}
