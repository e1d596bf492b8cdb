package dev.serac.server.internal.access;

import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.http.AccessCheck;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.reply.HttpError;
import java.time.Clock;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells who a request is from. Thread-safe. */
public final class Authenticator implements AccessCheck {
    private static final Pattern LOOPBACK =
            Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d{1,5})?", Pattern.CASE_INSENSITIVE);

    private final PrincipalCache principalCache;
    private final Tokens tokens;
    private final @Nullable OidcProvider provider;
    private final boolean anyHost;
    /** Never goes back: removing the last principal must lock everyone out, not let everyone in. */
    private volatile boolean required;

    /** @param anyHost whether a server without principals answers to other names than localhost */
    public Authenticator(ServerTables tables, Tokens tokens, @Nullable OidcProvider provider, boolean anyHost) {
        this.principalCache = new PrincipalCache(tables);
        this.tokens = tokens;
        this.provider = provider;
        this.anyHost = anyHost;
        this.required = provider != null || !principalCache.isEmpty();
    }

    public void addRouteTo(Routes routes, Clock clock) {
        routes.add(
                "POST",
                "/v1/oauth/tokens",
                RequiredAccess.NOTHING,
                new TokenRoute(this, principalCache, tokens, clock)::answer);
    }

    /** Whether callers must sign in. */
    public boolean isRequired() {
        if (!required && !principalCache.isEmpty()) {
            required = true;
        }
        return required;
    }

    /** Reads the principals now, where it would within a second. It fails when the database does not answer. */
    public void reload() {
        principalCache.reload();
        isRequired();
    }

    /** The caller with the grants that it has by now, for work that outlasts its request. */
    public Caller refreshed(Caller caller) {
        if (caller.unrestricted()) {
            return isRequired() ? Caller.NOBODY : caller;
        }
        return principalCache.named(caller.name()).map(Principal::asCaller).orElse(Caller.NOBODY);
    }

    /** Without sign-in, a web page must not get in: neither from its own origin, nor by pointing its name at this machine. */
    @Override
    public void admit(@Nullable String host, @Nullable String origin) {
        if (!anyHost && (host == null || !isLoopback(host)) && !isRequired()) {
            throw HttpError.forbidden("This server has no principals, so it answers only to localhost."
                    + " Add one with: serac access add NAME");
        }
        if (origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host)
                && !isRequired()) {
            throw HttpError.forbidden("This server has no principals, so it does not answer pages of another origin.");
        }
    }

    @Override
    public Caller identify(@Nullable String authorization) {
        if (!isRequired()) {
            return Caller.ANYONE;
        }
        String token = Optional.ofNullable(authorization)
                .flatMap(header -> after("Bearer ", header))
                .orElseThrow(() -> HttpError.notSignedIn(
                        "This server needs a token. Set the client's 'credential' to NAME:SECRET, or its 'token'."));
        if (provider == null || token.startsWith(Tokens.PREFIX)) {
            return tokens.find(token)
                    .flatMap(session -> principalCache.withSecret(session.secretHash()))
                    .orElseThrow(() -> HttpError.notSignedIn("The token has expired or is unknown. Sign in again."))
                    .asCaller();
        }
        String name = provider.nameIn(token);
        // Whoever can choose a name at the provider must not become the principal who has a secret under it.
        return principalCache
                .named(name)
                .filter(principal -> principal.secretHash() == null)
                .orElseThrow(() -> HttpError.forbidden(name
                        + " is no OIDC principal of this server. An operator adds one with: serac access add --oidc"))
                .asCaller();
    }

    static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    static Optional<String> after(String scheme, String header) {
        return header.regionMatches(true, 0, scheme, 0, scheme.length())
                ? Optional.of(header.substring(scheme.length()).strip())
                : Optional.empty();
    }
}
