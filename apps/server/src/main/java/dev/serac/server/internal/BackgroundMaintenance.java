package dev.serac.server.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.engine.internal.Engine;
import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.maintenance.internal.health.Maintainer;
import dev.serac.server.internal.service.Services;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** What {@code serac maintain --apply --every} does, on one thread, with each table confined to its own folders. */
final class BackgroundMaintenance {
    private static final Duration STOP_WAIT = Duration.ofSeconds(20);

    private final Services services;
    private final Consumer<String> notices;
    private final Progress progress = new Progress((step, done, total) -> {});
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final CountDownLatch finished = new CountDownLatch(1);

    private BackgroundMaintenance(Services services, Consumer<String> notices) {
        this.services = services;
        this.notices = notices;
    }

    static BackgroundMaintenance start(Services services, Duration pause, Consumer<String> notices) {
        BackgroundMaintenance maintenance = new BackgroundMaintenance(services, notices);
        Environment.ownThread("serac-maintain").execute(() -> maintenance.run(pause));
        return maintenance;
    }

    /** Cancels the step under way, and waits for it to clean up. */
    void stop() {
        stopped.countDown();
        progress.cancel();
        if (!await(finished, STOP_WAIT)) {
            notices.accept(
                    "warning: Maintenance had not cleaned up in time. remove_orphan_files deletes what it left.");
        }
    }

    private void run(Duration pause) {
        try {
            do {
                attempt("the catalogs", () -> services.catalogs().names().forEach(this::maintainCatalog));
            } while (!await(stopped, pause));
        } catch (CancelledException expected) {
            // The server is stopping.
        } finally {
            finished.countDown();
        }
    }

    private void maintainCatalog(String catalogName) {
        Catalog catalog = services.catalogs().get(catalogName);
        for (List<String> namespace :
                NameResolver.namespacesUnder(catalog, List.of()).toList()) {
            for (TableName name : catalog.listTables(namespace)) {
                progress.checkNotCancelled();
                attempt(catalogName + "." + name, () -> maintainTable(catalog, name));
            }
        }
    }

    private void maintainTable(Catalog catalog, TableName name) {
        catalog.findTable(name).ifPresent(table -> {
            Engine engine = services.warehouse().engine();
            Committer commits = new Committer(services.confinement().catalogOf(catalog, table), engine.environment());
            Maintainer maintainer = new Maintainer(Job.local(commits, name, engine, progress));
            maintainer.apply(maintainer.diagnose(), step -> {
                services.metrics().maintenanceStep(step.succeeded());
                services.audit()
                        .record(
                                "(server)",
                                step.remedy().procedure(),
                                Json.object(
                                        "table", catalog.name() + "." + name,
                                        "succeeded", step.succeeded(),
                                        "result", step.result()));
            });
        });
    }

    /** One table's trouble does not keep the others from their turn. */
    private void attempt(String subject, Runnable work) {
        try {
            work.run();
        } catch (CancelledException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            services.metrics().maintenanceStep(false);
            notices.accept(
                    "error: Cannot maintain " + subject + ": " + (e instanceof SeracException ? e.getMessage() : e));
        }
    }

    private static boolean await(CountDownLatch latch, Duration limit) {
        try {
            return latch.await(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
