package dev.serac.server.internal.http;

import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.reply.HttpError;
import org.jspecify.annotations.Nullable;

/** Decides who gets in. Each method throws an {@link HttpError} to refuse. */
public interface AccessCheck {
    /** Looks at every request, before its route is known. */
    void admit(@Nullable String host, @Nullable String origin);

    Caller identify(@Nullable String authorization);
}
