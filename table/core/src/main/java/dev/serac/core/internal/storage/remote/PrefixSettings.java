package dev.serac.core.internal.storage.remote;

import dev.serac.core.internal.storage.Access;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.RemoteSigner;
import dev.serac.core.internal.storage.StorageProperties;
import dev.serac.core.internal.storage.StoreKind;
import dev.serac.core.internal.storage.VendedCredentials;
import dev.serac.error.InvalidInputException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The settings and credentials for one kind of store under one prefix: the catalog's own, and what it attached there. */
public final class PrefixSettings {
    private final StoreKind kind;
    private final StoreSettings settings;
    private final StoreSettings fixedCredentials;
    private final @Nullable VendedCredentials vended;
    private final @Nullable RemoteSigner signer;

    PrefixSettings(StoreKind kind, Map<String, String> catalog, Access access) {
        this.kind = kind;
        VendedCredentials given = access.credentials();
        Map<String, String> vendedProperties = given == null ? Map.of() : given.latest();
        Map<String, String> all = select(catalog, kind::owns);
        all.putAll(select(access.properties(), kind::owns));
        all.putAll(select(vendedProperties, kind::owns));
        StorageProperties.refuseUnsupported(all);
        settings = new StoreSettings(select(all, name -> !StorageProperties.isCredential(name)));
        Map<String, String> attached = credentialsIn(access.properties());
        fixedCredentials = new StoreSettings(attached.isEmpty() ? credentialsIn(catalog) : attached);
        vended = credentialsIn(vendedProperties).isEmpty() ? null : given;
        signer = kind == StoreKind.S3 ? access.signer() : null;
        if (signer == null && settings.flag("s3.remote-signing-enabled", false)) {
            throw new InvalidInputException("s3.remote-signing-enabled is set, and no catalog signs requests for this"
                    + " location. Only a REST catalog does, for the files of its tables.");
        }
    }

    public StoreKind kind() {
        return kind;
    }

    public StoreSettings settings() {
        return settings;
    }

    /** A location with the credentials of this moment. */
    public RequestTarget target(String location) {
        StoreSettings credentials = vended == null ? fixedCredentials : new StoreSettings(vended.current());
        return new RequestTarget(Location.parse(location), settings, credentials, signer);
    }

    /** Whether the catalog, not the user, chose the credentials. */
    public boolean isDelegated() {
        return vended != null || signer != null;
    }

    /** Whether a request that the store turned down may pass with newer credentials. */
    public boolean renewAfterRefusal(RequestTarget refused) {
        return vended != null && vended.replace(refused.credentials().values());
    }

    private Map<String, String> credentialsIn(Map<String, String> properties) {
        return select(properties, name -> kind.owns(name) && StorageProperties.isCredential(name));
    }

    private static Map<String, String> select(Map<String, String> properties, Predicate<String> names) {
        Map<String, String> selected = new TreeMap<>(properties);
        selected.keySet().removeIf(names.negate());
        return selected;
    }
}
