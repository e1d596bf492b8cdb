package dev.serac.explorer.internal.console;

import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.engine.internal.AllowedPaths;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.EngineSettings;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.maintenance.internal.health.Amounts;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.service.Services;
import dev.serac.sql.internal.SqlSession;
import dev.serac.tasks.internal.TaskRunner;
import java.util.function.Function;

/** Gives each piece of work a session with the caller's grants, on a locked engine of its own. Thread-safe. */
public final class Sandbox {
    /** Each new start has more folders. A statement seldom needs a second. */
    private static final int MOST_STARTS = 20;

    private final Services services;
    private final ConsoleLimits limits;
    private final ConcurrencyLimit slots;

    public Sandbox(Services services, ConsoleLimits limits) {
        this.services = services;
        this.limits = limits;
        this.slots = new ConcurrencyLimit(limits.atOnce(), "queries");
    }

    public ConsoleLimits limits() {
        return limits;
    }

    /** The work is started again if it turns out to need more files, which is before it commits what it read from them. */
    public <T> T run(Caller caller, TaskControl control, Function<GrantedSession, T> work) {
        return slots.within(() -> {
            AllowedPaths allowedPaths = new AllowedPaths(limits.spillBytes());
            for (int start = 0; start < MOST_STARTS; start++) {
                try {
                    return runOnce(caller, control, allowedPaths, work);
                } catch (AllowedPaths.Outgrown late) {
                    allowedPaths.reopen();
                }
            }
            throw new InvalidInputException("This reads more tables than the console can. Run it with serac sql.");
        });
    }

    private <T> T runOnce(
            Caller caller, TaskControl control, AllowedPaths allowedPaths, Function<GrantedSession, T> work) {
        Engine shared = services.warehouse().engine();
        EngineSettings settings = shared.settings();
        long memory = Math.min(limits.memoryBytes(), requireNonNullElse(settings.memoryLimitBytes(), Long.MAX_VALUE));
        GrantedCatalogs catalogs = new GrantedCatalogs(services, caller, allowedPaths);
        try (ScratchFolder scratch = ScratchFolder.in(settings.tempFolder());
                Engine engine = shared.restricted(
                        new EngineSettings(memory, Math.min(settings.threads(), limits.threads()), scratch.path()),
                        allowedPaths);
                SqlSession session = new SqlSession(
                        catalogs,
                        engine,
                        services.warehouse().isReadOnly(),
                        (step, done, total) -> {},
                        TaskRunner.Factory.LOCAL)) {
            control.progress().checkNotCancelled();
            return work.apply(new GrantedSession(session, catalogs, control.progress()));
        } catch (StorageException e) {
            // The engine's advice is for whoever starts the process.
            if (e.code() == ErrorCode.UNABLE_TO_ACQUIRE_MEMORY) {
                throw new InvalidInputException(
                        e.code(),
                        "This needs more than the explorer's " + Amounts.bytes(memory)
                                + " of memory and " + Amounts.bytes(limits.spillBytes())
                                + " of disk. Narrow it, or run it with serac sql.");
            }
            throw e;
        }
    }
}
