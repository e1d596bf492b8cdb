package dev.serac.server.internal;

import dev.serac.core.internal.storage.Location;
import dev.serac.error.InvalidInputException;
import dev.serac.server.internal.access.OidcProvider;
import dev.serac.server.internal.http.HttpLimits;
import dev.serac.server.internal.http.PemFiles;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers the settings of a {@link SeracServer}. */
public final class ServerSettings {
    String host = "127.0.0.1";
    int port;
    final List<String> allowedLocations = new ArrayList<>();
    final List<Path> ownFiles = new ArrayList<>();
    boolean anonymous;
    Duration tokenLifetime = Duration.ofHours(1);

    @Nullable
    PemFiles tls;

    OidcProvider.@Nullable Settings oidc;

    @Nullable
    String stsRole;

    @Nullable
    String stsEndpoint;

    @Nullable
    Duration maintenancePause;

    HttpLimits limits = HttpLimits.forHeap(Runtime.getRuntime().maxMemory());
    Clock clock = Clock.systemUTC();
    Consumer<String> audit = line -> {};
    Consumer<String> notices = notice -> System.getLogger("dev.serac").log(System.Logger.Level.WARNING, notice);

    /** 0, the default, takes any free one. */
    public ServerSettings port(int number) {
        if (number < 0 || number > 65535) {
            throw new InvalidInputException("A port is a number from 0 to 65535, not " + number + ".");
        }
        port = number;
        return this;
    }

    /** Lets tables lie under a folder outside the warehouse. */
    public ServerSettings allowLocation(String prefix) {
        allowedLocations.add(Location.fromUser(prefix));
        return this;
    }

    ServerSettings limits(HttpLimits given) {
        limits = given;
        return this;
    }

    /** The address to listen on. */
    public ServerSettings host(String nameOrAddress) {
        host = nameOrAddress;
        return this;
    }

    /** Lets a server without principals be reached from other machines, and by any name. */
    public ServerSettings allowAnonymous(boolean allowed) {
        anonymous = allowed;
        return this;
    }

    public ServerSettings tokenLifetime(Duration lifetime) {
        if (lifetime.toSeconds() < 1 || lifetime.toHours() > 24) {
            throw new InvalidInputException("A token can last from 1 second to 24 hours.");
        }
        tokenLifetime = lifetime;
        return this;
    }

    public ServerSettings tls(Path certificates, Path key) {
        tls = new PemFiles(certificates, key);
        return ownFile(certificates).ownFile(key);
    }

    /** @param claim the one that names the principal */
    public ServerSettings oidc(String issuer, String audience, String claim) {
        oidc = new OidcProvider.Settings(issuer, audience, claim);
        return this;
    }

    /**
     * Hands out S3 credentials, for which the server assumes this role.
     *
     * @param endpoint null for the catalog's {@code s3.endpoint}, or else Amazon's
     */
    public ServerSettings sts(String role, @Nullable String endpoint) {
        stsRole = role;
        stsEndpoint = endpoint;
        return this;
    }

    /** Maintains every table in the background, with this pause between rounds. */
    public ServerSettings maintain(Duration pause) {
        maintenancePause = pause;
        return this;
    }

    /** A file that no table may reach, wherever it lies. */
    public ServerSettings ownFile(Path file) {
        ownFiles.add(file);
        return this;
    }

    public ServerSettings clock(Clock other) {
        clock = other;
        return this;
    }

    /** Takes the audit lines, from any thread. */
    public ServerSettings audit(Consumer<String> lines) {
        audit = lines;
        return this;
    }

    /** Takes warnings and faults, from any thread. */
    public ServerSettings notices(Consumer<String> consumer) {
        notices = consumer;
        return this;
    }
}
