package dev.serac.server.internal.http;

import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;

/** The access that a route needs. It is checked before the route's handler runs, and before the body is read. */
public record RequiredAccess(Kind kind, Level level) {
    /** No sign-in: only for what tells nothing of any catalog. */
    public static final RequiredAccess NOTHING = new RequiredAccess(Kind.NOTHING, Level.READ);
    /** Any caller who is signed in. The handler shows only what {@link Caller#sees}. */
    public static final RequiredAccess SIGN_IN = new RequiredAccess(Kind.SIGN_IN, Level.READ);
    /** A grant on, around or in the path's namespace or else catalog. The handler shows only what {@link Caller#sees}. */
    public static final RequiredAccess SIGHT = new RequiredAccess(Kind.SIGHT, Level.READ);

    /** Where the resource comes from. */
    public enum Kind {
        NOTHING,
        SIGN_IN,
        SIGHT,
        ON_PATH,
        ASKED
    }

    /** The level on what the path names: its {@code {table}} or {@code {view}}, else its {@code {namespace}}, else its catalog. */
    public static RequiredAccess onPath(Level level) {
        return new RequiredAccess(Kind.ON_PATH, level);
    }

    /**
     * The level on resources that the body or the query names, each of which the handler passes to {@link HttpCall#require}.
     * A handler that succeeds without having asked is a fault, and its reply is withheld.
     */
    public static RequiredAccess asked(Level level) {
        return new RequiredAccess(Kind.ASKED, level);
    }

    void check(HttpCall call) {
        Caller caller = call.caller();
        if (kind == Kind.ON_PATH) {
            caller.require(level, call.resource());
        } else if (kind == Kind.SIGHT && !caller.sees(call.resource())) {
            Resource resource = call.resource();
            throw caller.lacks(level, "or in the " + resource.kind() + " " + resource);
        } else if (kind == Kind.ASKED && !caller.maySomewhere(level)) {
            throw caller.lacks(level, "anything");
        }
    }
}
