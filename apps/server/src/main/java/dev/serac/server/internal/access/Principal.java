package dev.serac.server.internal.access;

import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.grant.Grant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Someone who may sign in.
 *
 * @param secretHash null for one who signs in through the OIDC provider
 */
public record Principal(String name, @Nullable String secretHash, List<Grant> grants) {
    Caller asCaller() {
        return new Caller(name, grants, false);
    }

    @Override
    public String toString() {
        return name;
    }
}
