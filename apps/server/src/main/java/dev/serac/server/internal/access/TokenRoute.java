package dev.serac.server.internal.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.reply.Reply;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** OAuth2's token endpoint: client credentials, and the exchange by which Apache Iceberg's Java client renews a token. */
final class TokenRoute {
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
    /** Or a stolen token could be renewed for ever. */
    private static final Duration RENEWABLE_FOR = Duration.ofDays(1);

    private record Client(String name, String secret) {}

    private final Authenticator signIn;
    private final PrincipalCache principalCache;
    private final Tokens tokens;
    private final Clock clock;

    TokenRoute(Authenticator signIn, PrincipalCache principalCache, Tokens tokens, Clock clock) {
        this.signIn = signIn;
        this.principalCache = principalCache;
        this.tokens = tokens;
        this.clock = clock;
    }

    Reply answer(HttpCall call) {
        Map<String, String> form;
        try {
            form = call.form();
        } catch (HttpError malformed) {
            return refusal(malformed.status(), "invalid_request", String.valueOf(malformed.getMessage()));
        }
        String grant = form.getOrDefault("grant_type", "");
        if (!grant.equals("client_credentials") && !grant.equals(EXCHANGE)) {
            return refusal(
                    400, "unsupported_grant_type", "The grant_type must be client_credentials or " + EXCHANGE + ".");
        }
        if (form.containsKey("actor_token")) {
            return refusal(
                    400, "invalid_request", "Serac does not let one principal act for another. Send no actor_token.");
        }
        Optional<Client> client = clientOf(call, form);
        return client.isEmpty() && grant.equals(EXCHANGE)
                ? renew(call, form.getOrDefault("subject_token", ""))
                : signIn(call, client.orElse(new Client("", "")));
    }

    private Reply signIn(HttpCall call, Client client) {
        String hash = Secrets.hash(client.secret);
        Optional<Principal> principal = principalCache
                .withSecret(hash)
                .filter(found -> client.name.isEmpty() || found.name().equals(client.name));
        // An unknown name stays out of the log, since it may be a secret in the wrong field.
        call.audit(
                "client",
                principal
                        .or(() -> principalCache.named(client.name))
                        .map(Principal::name)
                        .orElse("unknown"));
        if (principal.isEmpty()) {
            return refusal(
                    401,
                    "invalid_client",
                    signIn.isRequired()
                            ? "The name or the secret is wrong."
                            : "This server has no principals. Connect without a credential.");
        }
        return granted(tokens.issue(hash, clock.millis()));
    }

    private Reply renew(HttpCall call, String token) {
        Optional<Tokens.Session> session =
                tokens.find(token).filter(found -> clock.millis() - found.signedInMs() < RENEWABLE_FOR.toMillis());
        Optional<Principal> principal = session.flatMap(found -> principalCache.withSecret(found.secretHash()));
        call.audit("client", principal.map(Principal::name).orElse("unknown"));
        return principal.isEmpty()
                ? refusal(400, "invalid_grant", "This token cannot be renewed. Sign in again with the secret.")
                : granted(tokens.issue(
                        session.orElseThrow().secretHash(),
                        session.orElseThrow().signedInMs()));
    }

    /** From the form, or else from a Basic header. A secret alone will do, as the spec allows. */
    private static Optional<Client> clientOf(HttpCall call, Map<String, String> form) {
        String secret = form.get("client_secret");
        if (secret != null) {
            return Optional.of(new Client(form.getOrDefault("client_id", ""), secret));
        }
        return call.header("Authorization")
                .flatMap(header -> Authenticator.after("Basic ", header))
                .map(encoded -> {
                    try {
                        String both = new String(Base64.getDecoder().decode(encoded), UTF_8);
                        int colon = both.indexOf(':');
                        // Of the characters in a name, only this one changes when a client form-encodes it.
                        return new Client(
                                both.substring(0, Math.max(colon, 0)).replace("%40", "@"), both.substring(colon + 1));
                    } catch (IllegalArgumentException notBase64) {
                        return new Client("", "");
                    }
                });
    }

    private Reply granted(String token) {
        return Reply.json(Json.object(
                "access_token",
                token,
                "token_type",
                "bearer",
                "expires_in",
                tokens.lifetime().toSeconds(),
                "issued_token_type",
                "urn:ietf:params:oauth:token-type:access_token"));
    }

    private static Reply refusal(int status, String error, String description) {
        return Reply.json(Json.object("error", error, "error_description", description))
                .withStatus(status);
    }
}
