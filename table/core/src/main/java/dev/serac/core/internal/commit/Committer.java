package dev.serac.core.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.CatalogService;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.CommitConflictException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Commits changes to a catalog. It owns the only retry loop, and acts on each of a swap's four outcomes. Thread-safe. */
public final class Committer implements Tables {
    /** Some servers call a commit stale that they will never take. */
    private static final int MOST_TRIES_ON_ONE_VERSION = 20;

    private final Catalog catalog;
    private final Environment environment;

    public Committer(Catalog catalog, Environment environment) {
        this.catalog = catalog;
        this.environment = environment;
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Optional<TableMetadata> find(TableName name) {
        return catalog.findTable(name);
    }

    @Override
    public TableMetadata apply(TableName name, @Nullable TableMetadata seen, List<? extends Change> changes) {
        PendingTable table = pending(name, seen);
        table.add(changes);
        return requireNonNull(commit(List.of(table)).get(name));
    }

    @Override
    public long firstTentativeRowId(TableName name) {
        return Long.MAX_VALUE;
    }

    public Transaction begin() {
        return new Transaction(this);
    }

    PendingTable pending(TableName name, @Nullable TableMetadata seen) {
        return new PendingTable(name, seen, catalog.storageOf(name), environment);
    }

    Map<TableName, TableMetadata> commit(List<PendingTable> tables) {
        TableMetadata settings = tables.get(0).seen();
        Backoff backoff = new Backoff(settings == null ? Map.of() : settings.properties(), environment);
        String lastRefusal = null;
        List<String> lastVersions = List.of();
        int triesOnThem = 0;
        while (true) {
            Map<TableName, TableMetadata> result = new LinkedHashMap<>();
            Map<TableName, Commit> commits = new LinkedHashMap<>();
            Map<TableName, TableMetadata> bases = reload(tables, lastRefusal != null);
            if (tables.stream().anyMatch(table -> table.hasLandedIn(bases.get(table.name())))) {
                return committed(
                        tables,
                        haveLanded(tables, bases)
                                ? bases
                                : awaitProof(
                                        tables, new CommitUnknownException("Only some of its tables show it.", null)));
            }
            List<String> versions =
                    bases.values().stream().map(TableMetadata::fileLocation).toList();
            triesOnThem = versions.equals(lastVersions) ? triesOnThem + 1 : 1;
            lastVersions = versions;
            try {
                if (triesOnThem > MOST_TRIES_ON_ONE_VERSION && catalog instanceof CatalogService) {
                    throw new CommitConflictException("The catalog keeps refusing the commit to "
                            + tables.get(0).name() + ", though no other writer changes the table: " + lastRefusal
                            + ". Nothing was changed.");
                }
                if (lastRefusal != null && backoff.isExhausted()) {
                    throw new CommitConflictException("Gave up committing to "
                            + tables.get(0).name() + " after " + backoff.tries() + " tries: " + lastRefusal
                            + ". Try again, or raise commit.retry.num-retries and commit.retry.total-timeout-ms.");
                }
                for (PendingTable table : tables) {
                    Commit commit = table.plan(bases.get(table.name()));
                    if (commit.updates().isEmpty()) {
                        result.put(table.name(), requireNonNull(table.planned()));
                    } else {
                        commits.put(table.name(), commit);
                    }
                }
            } catch (RuntimeException rejected) {
                tables.forEach(PendingTable::discardAll);
                throw rejected;
            }
            try {
                result.putAll(
                        commits.isEmpty()
                                ? Map.of()
                                : catalog.commit(commits, () -> tables.forEach(PendingTable::awaitFiles)));
            } catch (StaleCommitException stale) {
                lastRefusal = stale.getMessage();
                backoff.pause();
                continue;
            } catch (RuntimeException failure) {
                // Only a catalog's considered refusal shows that nothing landed.
                if (failure instanceof CommitUnknownException || !(failure instanceof SeracException)) {
                    return committed(tables, awaitProof(tables, failure));
                }
                tables.forEach(PendingTable::discardAll);
                throw failure;
            }
            return committed(tables, result);
        }
    }

    /** After a try that was called stale, its files must stay until a reload shows that it did not land. */
    private Map<TableName, TableMetadata> reload(List<PendingTable> tables, boolean tried) {
        Map<TableName, TableMetadata> current = new LinkedHashMap<>();
        try {
            tables.forEach(table ->
                    catalog.findTable(table.name()).ifPresent(metadata -> current.put(table.name(), metadata)));
            return current;
        } catch (RuntimeException e) {
            if (!tried) {
                tables.forEach(PendingTable::discardAll);
            }
            throw e;
        }
    }

    /** Not finding our snapshot proves nothing: the commit may still be on its way. */
    private Map<TableName, TableMetadata> awaitProof(List<PendingTable> tables, RuntimeException cause) {
        Map<String, String> properties = requireNonNull(tables.get(0).planned()).properties();
        for (int check = 0; check <= TableProperties.STATUS_CHECKS.in(properties); check++) {
            try {
                environment
                        .sleeper()
                        .accept(Duration.ofMillis(check * TableProperties.STATUS_CHECK_WAIT.in(properties)));
                Map<TableName, TableMetadata> current = reload(tables, true);
                if (haveLanded(tables, current)) {
                    return current;
                }
            } catch (RuntimeException e) {
                cause.addSuppressed(e);
            }
        }
        throw new CommitUnknownException(
                "It is unknown whether the commit to " + tables.get(0).name() + " landed: " + cause.getMessage()
                        + " No file was deleted. Look at the table's history before running it again.",
                cause);
    }

    /** Not every server's commits to several tables are atomic, so each table that can show it must. */
    private static boolean haveLanded(List<PendingTable> tables, Map<TableName, TableMetadata> current) {
        List<PendingTable> telling = tables.stream()
                .filter(table -> table.hasLandedIn(table.planned()))
                .toList();
        return tables.stream().anyMatch(table -> table.hasLandedIn(current.get(table.name())))
                && telling.stream().allMatch(table -> table.hasLandedIn(current.get(table.name())));
    }

    private static Map<TableName, TableMetadata> committed(
            List<PendingTable> tables, Map<TableName, TableMetadata> result) {
        tables.forEach(table -> table.cleanUpAfterCommit(result.get(table.name())));
        return result;
    }
}
