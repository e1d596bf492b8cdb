package dev.serac.simulation;

import dev.serac.Session;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.CommitConflictException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.Warehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;

/** One seed's run: rounds of actors on one table, with days between them so that what failures left grows old. */
final class World {
    private static final int ROUNDS = 2;
    static final int SEEDS_FOR_ONE_THAT_SHARES = 4;

    /** Everything that happened, and how often each kind of thing did. */
    record Story(List<String> lines, Map<String, Integer> counts, int steps) {}

    final Scheduler scheduler;
    private final Random random;
    private final Random ids;
    private final long seed;
    private final int crashAtStep;
    private final double faultChance;
    private final List<String> lines = new ArrayList<>();
    private final Map<String, Integer> counts = new TreeMap<>();
    private final TableName name;
    private Catalog catalog;
    private Referee referee;
    /** Null when the table has its folder to itself. */
    private Neighbours neighbours;
    /** While the referee looks, nothing fails and nobody else runs. */
    private boolean calm = true;

    private int steps;
    private int changesUnderWay;

    /** @param crashAtStep a step at which whoever takes it crashes, whatever else happens; -1 for none */
    World(long seed, int crashAtStep) {
        this.seed = seed;
        this.crashAtStep = crashAtStep;
        // Neighbouring seeds would start Random with nearly the same numbers.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.ids = new Random(random.nextLong());
        this.scheduler = new Scheduler(random);
        this.faultChance = new double[] {0, 0.003, 0.02}[random.nextInt(3)];
        this.name = new TableName(List.of("db"), "t" + seed);
    }

    UUID newId() {
        return new UUID(ids.nextLong(), ids.nextLong());
    }

    Story run(Warehouse serac, Storage disk) {
        Workload workload = new Workload(random, name.toString());
        catalog = serac.catalogs().get(serac.catalogs().defaultName());
        if (seed % SEEDS_FOR_ONE_THAT_SHARES == 0) {
            neighbours = new Neighbours(random, catalog, disk, name);
            scheduler.advance(Duration.ofHours(1));
        }
        String creation =
                workload.creation(neighbours == null ? "" : "LOCATION '" + neighbours.locationOfTable() + "'");
        lines.add(creation);
        serac.execute(creation);
        referee = new Referee(disk, catalog.findTable(name).orElseThrow());
        try {
            scheduler.add(
                    "founder", actor -> workload.beginning().forEach(operation -> perform(actor, serac, operation)));
            scheduler.runToTheEnd();
            for (int round = 0; round < ROUNDS; round++) {
                calm = false;
                for (int i = 2 + random.nextInt(3); i > 0; i--) {
                    scheduler.add("actor " + round + "." + i, actor -> {
                        for (int left = 1 + random.nextInt(3);
                                left > 0 && !actor.crashed && !scheduler.hasFailed();
                                left--) {
                            perform(actor, serac, next(workload));
                        }
                    });
                }
                scheduler.runToTheEnd();
                scheduler.advance(Duration.ofDays(4));
            }
            calm = true;
            referee.finish();
            return new Story(lines, counts, steps);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed " + seed + (crashAtStep < 0 ? "" : ", with a crash at step " + crashAtStep) + ": "
                            + e.getMessage() + "\n" + String.join("\n", lines),
                    e);
        } finally {
            calm = true;
            catalog.dropTable(name);
            if (neighbours != null) {
                neighbours.clear();
            }
            new ScratchFolder(disk.localPath(referee.table().location())).close();
        }
    }

    private Operation next(Workload workload) {
        TableMetadata now = referee.table();
        if (neighbours == null) {
            return workload.next(now);
        }
        calm = true;
        try {
            return neighbours.next(now).orElseGet(() -> workload.nextThatFreesFiles(now));
        } finally {
            calm = false;
        }
    }

    /** A call of the storage. One that fails may have had its effect. */
    Object onStorage(String method, Object[] arguments, Supplier<Object> call) {
        if (!step()) {
            return call.get();
        }
        boolean fails = happens(isHardToRead(method, arguments) ? 0.5 : faultChance, "storage fault");
        if (fails && random.nextBoolean()) {
            throw new StorageException("The store does not answer.", null);
        }
        if (method.startsWith("delete")) {
            judge(() -> (arguments[0] instanceof Collection<?> several ? several : List.of(arguments[0]))
                    .forEach(file -> {
                        referee.deleting((String) file);
                        if (neighbours != null) {
                            neighbours.deleting((String) file);
                        }
                    }));
        }
        Object result = call.get();
        if (fails) {
            throw new StorageException("The store's reply was lost.", null);
        }
        return result;
    }

    /** In some runs, the table that took files can often not be read by those who must ask what it has. */
    private boolean isHardToRead(String method, Object[] arguments) {
        return seed % (3 * SEEDS_FOR_ONE_THAT_SHARES) == 0
                && method.equals("read")
                && arguments[0].toString().contains("/taker/metadata/")
                && !scheduler.current().running.operation.text().contains("_taker");
    }

    /** A call of the catalog, as over a network. */
    Object onCatalog(String method, Supplier<Object> request) {
        if (!step()) {
            return request.get();
        }
        Supplier<Object> call = method.startsWith("find") || method.startsWith("list") ? request : watched(request);
        if (!method.equals("commit")) {
            if (happens(faultChance, "catalog fault")) {
                throw new StorageException("The catalog does not answer.", null);
            }
            return call.get();
        }
        if (happens(5 * faultChance, "late commit")) {
            Operation.Run cause = scheduler.current().running;
            scheduler.add("late commit of " + scheduler.current().name, courier -> deliverLate(courier, cause, call));
            throw new CommitUnknownException("The catalog did not answer in time.", null);
        }
        try {
            Object result = call.get();
            if (happens(5 * faultChance, "lost reply")) {
                throw new CommitUnknownException("The catalog's reply was lost.", null);
            }
            return result;
        } catch (StaleCommitException stale) {
            count("stale");
            throw stale;
        } finally {
            lookAtNeighbours();
            step();
        }
    }

    /** A call that may change the table. The referee looks after it, and at each step until then. */
    private Supplier<Object> watched(Supplier<Object> call) {
        return () -> {
            changesUnderWay++;
            try {
                return call.get();
            } finally {
                changesUnderWay--;
                look();
            }
        };
    }

    private void deliverLate(Scheduler.Actor courier, Operation.Run cause, Supplier<Object> commit) {
        courier.running = cause;
        scheduler.sleep(Duration.ofMillis(random.nextInt(random.nextBoolean() ? 200 : 20_000)));
        try {
            Object unused = commit.get();
            note("lands");
        } catch (SeracException | StaleCommitException | Scheduler.Crash e) {
            note("is dropped");
        }
        lookAtNeighbours();
    }

    private void lookAtNeighbours() {
        if (neighbours != null) {
            judge(neighbours::checkNothingIsMissing);
        }
    }

    private void perform(Scheduler.Actor actor, Warehouse serac, Operation operation) {
        Operation.Run run = new Operation.Run(operation);
        actor.running = run;
        note("starts " + operation.text());
        judge(() -> referee.started(run));
        try (Session session = serac.session()) {
            operation.work().accept(session);
        } catch (RuntimeException | Scheduler.Crash e) {
            if (actor.crashed || e instanceof CommitUnknownException) {
                note(actor.crashed ? "is gone" : count("unknown outcome"));
                return;
            }
            if (!(e instanceof SeracException)) {
                throw e;
            }
            note(count(e instanceof CommitConflictException ? "conflict" : "refused") + ": "
                    + e.getMessage().replaceAll("(file:)?/\\S*/", ""));
            referee.refused(run);
            return;
        }
        look();
        note(count("acknowledged"));
        referee.acknowledged(run);
    }

    /** Says whether faults can strike. */
    private boolean step() {
        Scheduler.Actor actor = scheduler.current();
        if (calm || actor == null) {
            return false;
        }
        if (changesUnderWay > 0) {
            look();
        }
        if (!actor.crashed && (steps++ == crashAtStep || happens(faultChance / 3, "crash"))) {
            actor.crashed = true;
        }
        if (actor.crashed) {
            throw new Scheduler.Crash();
        }
        scheduler.step();
        return true;
    }

    /** Only the running actor can have changed the table since the last look. */
    private void look() {
        Scheduler.Actor actor = scheduler.current();
        if (actor != null && !scheduler.hasFailed()) {
            judge(() -> {
                TableMetadata now = catalog.findTable(name).orElseThrow();
                if (!now.fileLocation().equals(referee.table().fileLocation())) {
                    note(count("commit") + " " + Location.fileName(now.fileLocation()));
                }
                referee.saw(now, actor.running);
            });
        }
    }

    private void judge(Runnable check) {
        boolean before = calm;
        calm = true;
        try {
            check.run();
        } catch (RuntimeException | AssertionError e) {
            scheduler.fail(e);
        } finally {
            calm = before;
        }
    }

    private boolean happens(double chance, String event) {
        boolean happens = random.nextDouble() < chance;
        if (happens) {
            note("meets a " + count(event));
        }
        return happens;
    }

    private String count(String event) {
        counts.merge(event, 1, Integer::sum);
        return event;
    }

    private void note(String event) {
        lines.add(scheduler.current().name + ": " + event);
    }
}
