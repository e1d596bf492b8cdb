package dev.serac.server.internal.grant;

import dev.serac.server.internal.reply.HttpError;
import java.util.List;

/**
 * Who sent a request, with the grants that it held at that moment.
 *
 * @param unrestricted true only on a server without access control
 */
public record Caller(String name, List<Grant> grants, boolean unrestricted) {
    /** Every caller of a server without access control. */
    public static final Caller ANYONE = new Caller("anonymous", List.of(), true);
    /** The caller of a public route. */
    public static final Caller NOBODY = new Caller("anonymous", List.of(), false);

    public Caller {
        grants = List.copyOf(grants);
    }

    public boolean may(Level level, Resource resource) {
        return unrestricted
                || grants.stream()
                        .anyMatch(grant -> grant.level().includes(level)
                                && grant.resource().contains(resource));
    }

    public boolean maySomewhere(Level level) {
        return unrestricted || grants.stream().anyMatch(grant -> grant.level().includes(level));
    }

    /** Whether a list may show the resource: the caller may read it, or something in it. */
    public boolean sees(Resource resource) {
        return may(Level.READ, resource) || grants.stream().anyMatch(grant -> resource.contains(grant.resource()));
    }

    /** Whether it may do all that the other may. */
    public boolean covers(Caller other) {
        return unrestricted
                || (!other.unrestricted
                        && other.grants.stream().allMatch(grant -> may(grant.level(), grant.resource())));
    }

    public void require(Level level, Resource resource) {
        if (!may(level, resource)) {
            throw lacks(level, "the " + resource.kind() + " " + resource);
        }
    }

    public HttpError lacks(Level level, String where) {
        return HttpError.forbidden(
                name + " has no " + level + " grant on " + where + ". An operator gives one with: serac access grant");
    }
}
