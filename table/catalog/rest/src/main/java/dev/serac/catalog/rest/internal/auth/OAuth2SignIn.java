package dev.serac.catalog.rest.internal.auth;

import dev.serac.catalog.rest.internal.http.Request;
import dev.serac.catalog.rest.internal.http.RestResponse;
import dev.serac.catalog.rest.internal.http.RestSettings;
import dev.serac.catalog.rest.internal.http.RetryingClient;
import dev.serac.catalog.rest.internal.http.SignIn;
import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.error.StorageException;
import dev.serac.format.internal.json.JsonObject;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** OAuth2's client credentials. A new token is fetched shortly before the old one expires, and when it is turned down. */
final class OAuth2SignIn implements SignIn {
    private static final String SERVER = "oauth2-server-uri";
    private static final String SETTINGS = "'credential' (ID:SECRET), 'scope' and '" + SERVER + "'";
    private static final long MARGIN_MS = 300_000;

    private final RetryingClient caller;
    private final Request tokenRequest;
    private String token;
    private long renewAtMs;
    private long expiresAtMs;

    OAuth2SignIn(RestSettings settings, RetryingClient anonymous) {
        URI server =
                settings.resolve(SERVER, settings.base(), settings.find(SERVER).orElse(Endpoint.TOKEN_PATH));
        String credential = settings.require("credential").strip();
        int colon = credential.indexOf(':');
        Map<String, String> form = new LinkedHashMap<>();
        form.put("grant_type", "client_credentials");
        if (colon > 0) {
            form.put("client_id", credential.substring(0, colon));
        }
        form.put("client_secret", credential.substring(colon + 1));
        form.put("scope", settings.all().getOrDefault("scope", "catalog"));
        List.of("audience", "resource").forEach(key -> settings.find(key).ifPresent(value -> form.put(key, value)));
        form.remove("scope", "");
        this.tokenRequest = Request.form(server, form);
        // The catalog's headers, which may choose a realm or hold a key, are not for another server.
        boolean own =
                server.getRawAuthority().equals(URI.create(settings.base()).getRawAuthority());
        this.caller = anonymous.to(
                settings.find(SERVER).isPresent() ? SERVER : "uri", SignIns.NONE, own ? settings.headers() : Map.of());
        this.token = settings.find("token").orElse("").strip();
        this.renewAtMs = token.isEmpty() ? 0 : Long.MAX_VALUE;
    }

    @Override
    public Request sign(Request request) {
        return request.with(Map.of("Authorization", "Bearer " + current()));
    }

    @Override
    public String settings() {
        return SETTINGS;
    }

    @Override
    public synchronized boolean renewAfter(Request refused) {
        if (refused.headers().containsValue("Bearer " + token)) {
            renewAtMs = 0;
            expiresAtMs = 0;
        }
        return true;
    }

    private synchronized String current() {
        if (nowMs() >= renewAtMs) {
            try {
                fetch();
            } catch (StorageException e) {
                if (nowMs() >= expiresAtMs) {
                    throw e;
                }
                renewAtMs = nowMs() + (expiresAtMs - nowMs()) / 2;
            }
        }
        return token;
    }

    private void fetch() {
        long askedAtMs = nowMs();
        RestResponse reply = caller.ask(tokenRequest);
        Optional<JsonObject> json = reply.anyJson();
        if (!reply.isSuccess() || json.isEmpty() || !(json.get().raw("access_token") instanceof String issued)) {
            String said = json.map(body -> body.raw(body.has("error_description") ? "error_description" : "error"))
                    .filter(String.class::isInstance)
                    .map(words -> reply.summary(words.toString()))
                    .orElseGet(reply::summary);
            throw new StorageException("Cannot sign in. " + said + ". Check the catalog's " + SETTINGS + ".", null);
        }
        // Some servers send the number as text.
        String seconds = String.valueOf(json.get().raw("expires_in"));
        token = issued;
        if (seconds.matches("\\d{1,12}")) {
            long lifeMs = 1000 * Long.parseLong(seconds);
            expiresAtMs = askedAtMs + lifeMs;
            renewAtMs = expiresAtMs - Math.min(MARGIN_MS, lifeMs / 4);
        } else {
            renewAtMs = Long.MAX_VALUE;
        }
    }

    private long nowMs() {
        return caller.environment().nowMs();
    }
}
