package dev.serac.server.internal.watch;

import dev.serac.format.internal.json.Json;
import java.time.Clock;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One line of JSON for each change and each refusal. Thread-safe. */
public final class AuditLog {
    private final Clock clock;
    private final Consumer<String> lines;

    public AuditLog(Clock clock, Consumer<String> lines) {
        this.clock = clock;
        this.lines = lines;
    }

    /** @param details JSON trees, with no secret in them */
    public void record(String principal, String action, Map<String, ? extends @Nullable Object> details) {
        Map<String, @Nullable Object> line =
                Json.object("time", clock.instant().toString(), "principal", principal, "action", action);
        details.forEach(line::putIfAbsent);
        lines.accept(Json.write(line));
    }
}
