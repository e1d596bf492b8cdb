package dev.serac.catalog.rest.internal;

import dev.serac.catalog.rest.internal.http.RestResponse;
import dev.serac.catalog.rest.internal.wire.CommitJson;
import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.catalog.rest.internal.wire.ErrorBody;
import dev.serac.catalog.rest.internal.wire.LoadResult;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.SeracException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Requirement;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends commits, and sorts each answer into landed, stale, refused or unknown. Files are deleted on a refusal, so doubt is never one. */
record RestCommits(RestServer server, RestTables tables, Environment environment) {
    Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits) {
        RestResponse reply = send(commits);
        if (!reply.isSuccess()) {
            throw outcomeOf(reply, commits);
        }
        try {
            Map<TableName, TableMetadata> results = new LinkedHashMap<>();
            for (TableName name : commits.keySet()) {
                results.put(
                        name,
                        commits.size() == 1 && reply.status() == 200
                                ? LoadResult.readTable(reply.json()).metadata()
                                : tables.find(name).orElseThrow());
            }
            // The spec's answer to a transaction is 204. Any other may come from something that passed the request
            // over.
            if (commits.size() > 1 && reply.status() != 204 && !anyTable(commits, false, RestCommits::hasLanded)) {
                throw new CommitUnknownException(reply.summary() + ", and the tables do not show it.", null);
            }
            return results;
        } catch (RuntimeException e) {
            throw new CommitUnknownException(
                    "The catalog accepted it, but did not show the result: " + e.getMessage(), e);
        }
    }

    private RestResponse send(Map<TableName, Commit> commits) {
        Map<TableName, Commit> sent = new LinkedHashMap<>();
        commits.forEach((name, commit) -> sent.put(name, withIdsLeftToServer(commit)));
        if (sent.size() > 1) {
            return server.change(Endpoint.COMMIT_TRANSACTION, CommitJson.writeTransaction(sent));
        }
        TableName name = sent.keySet().iterator().next();
        Commit commit = commits.values().iterator().next();
        if (creates(commit)
                && commit.updatesOf(Update.AssignUuid.class).findAny().isEmpty()
                && !addsSnapshot(commit)) {
            return tables.create(name, commit.applyTo(null, environment.nowMs()), environment.newId());
        }
        return server.change(
                Endpoint.COMMIT_TABLE, CommitJson.write(name, withIdsLeftToServer(commit)), server.segments(name));
    }

    private RuntimeException outcomeOf(RestResponse reply, Map<TableName, Commit> commits) {
        StaleCommitException stale = new StaleCommitException(reply.summary());
        if (reply.isInDoubt()) {
            return reply.status() == 409 && anyTable(commits, false, RestCommits::isForeclosed)
                    ? stale
                    : reply.failure();
        }
        if (reply.status() == 409 && !reply.errorType().equals(ErrorBody.ALREADY_EXISTS)) {
            return stale;
        }
        // Servers also answer 400 or 404 to a commit that lost a race. And a proxy may have sent it twice, so that the
        // table
        // which "exists already" is ours. The caller looks for its own commit before it tries again.
        if (anyTable(commits, reply.status() == 409, this::isOutdated)) {
            return stale;
        }
        if (commits.size() > 1
                && (reply.status() == 405
                        || reply.status() == 406
                        || reply.status() == 501
                        || (reply.status() == 404 && reply.errorType().isEmpty()))) {
            return new UnsupportedFeatureException(
                    reply.summary() + ". It cannot change several tables in one transaction.");
        }
        return reply.failure();
    }

    private interface Test {
        boolean holds(Commit commit, @Nullable TableMetadata current);
    }

    /** @param unseen the answer for a table that cannot be loaded */
    private boolean anyTable(Map<TableName, Commit> commits, boolean unseen, Test test) {
        return commits.entrySet().stream().anyMatch(entry -> {
            try {
                return test.holds(entry.getValue(), tables.find(entry.getKey()).orElse(null));
            } catch (SeracException e) {
                return unseen;
            }
        });
    }

    private boolean isOutdated(Commit commit, @Nullable TableMetadata current) {
        try {
            commit.applyTo(current, environment.nowMs());
            return false;
        } catch (StaleCommitException e) {
            return true;
        }
    }

    private static boolean hasLanded(Commit commit, @Nullable TableMetadata current) {
        return current != null
                && commit.updatesOf(Update.AddSnapshot.class)
                        .anyMatch(
                                add -> current.findSnapshot(add.snapshot().id()).isPresent());
    }

    /** Proof that a commit has not landed and never can: in the same table, another snapshot has its sequence number. */
    private static boolean isForeclosed(Commit commit, @Nullable TableMetadata current) {
        return current != null
                && current.formatVersion() > 1
                && commit.requirements().stream()
                        .anyMatch(needed -> needed instanceof Requirement.TableUuid && needed.holds(current))
                && !hasLanded(commit, current)
                && commit.updatesOf(Update.AddSnapshot.class)
                        .map(add -> add.snapshot().sequenceNumber())
                        .anyMatch(ours -> ours > 0
                                && current.snapshots().stream().anyMatch(other -> other.sequenceNumber() == ours));
    }

    /**
     * A server numbers the schemas, specs and orders that it is given, so "the last one added" is the surer name. New manifests
     * hold our numbers, though: beside them those are named, and a server that chose others refuses the commit.
     */
    private static Commit withIdsLeftToServer(Commit commit) {
        if (addsSnapshot(commit) && !creates(commit)) {
            return commit;
        }
        List<Update> updates = new ArrayList<>(commit.updates());
        for (int i = 1; i < updates.size(); i++) {
            Update before = updates.get(i - 1);
            Update update = updates.get(i);
            if (before instanceof Update.AddSchema add
                    && update.equals(new Update.SetCurrentSchema(add.schema().id()))) {
                updates.set(i, new Update.SetCurrentSchema(Update.LAST_ADDED));
            } else if (before instanceof Update.AddSpec add
                    && update.equals(new Update.SetDefaultSpec(add.spec().id()))) {
                updates.set(i, new Update.SetDefaultSpec(Update.LAST_ADDED));
            } else if (before instanceof Update.AddSortOrder add
                    && update.equals(new Update.SetDefaultSortOrder(add.order().id()))) {
                updates.set(i, new Update.SetDefaultSortOrder(Update.LAST_ADDED));
            }
        }
        return new Commit(commit.requirements(), updates);
    }

    private static boolean creates(Commit commit) {
        return commit.requirements().contains(new Requirement.Create());
    }

    private static boolean addsSnapshot(Commit commit) {
        return commit.updatesOf(Update.AddSnapshot.class).findAny().isPresent();
    }
}
