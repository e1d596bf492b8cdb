package dev.serac.server.internal.http;

import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.reply.Reply;
import java.util.function.Function;

/** One method and path, such as {@code GET /v1/{prefix}/namespaces/{namespace}}. */
public record Route(String method, String template, RequiredAccess need, Function<HttpCall, Reply> handler) {
    /** Whether each call gets a line in the audit log. */
    boolean changes() {
        return need.level().includes(Level.WRITE) && !method.equals("GET") && !method.equals("HEAD");
    }

    @Override
    public String toString() {
        return method + " " + template;
    }
}
