package dev.serac.server.internal.rest.commit;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.server.internal.confine.Confinement;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.rest.store.IdempotencyRecord;
import dev.serac.server.internal.rest.store.Store;
import dev.serac.server.internal.rest.store.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lands commits. Within a server those to one table queue; between servers the swap of the pointer decides. Thread-safe. */
public final class TableCommits {
    private static final int MAX_TABLES = 100;

    private static final class Request {
        final Caller caller;
        final Commit commit;
        final @Nullable PureAppend append;
        final IdempotencyRecord receipt;

        @Nullable
        StoredTable result;

        RuntimeException failure = new IllegalStateException("The commit's batch ended without an outcome");

        Request(Caller caller, Commit commit, @Nullable PureAppend append, IdempotencyRecord receipt) {
            this.caller = caller;
            this.commit = commit;
            this.append = append;
            this.receipt = receipt;
        }
    }

    private final Cache<Resource, CommitQueue<Request>> queues =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build();
    private final Swaps swaps = new Swaps();
    private final Confinement confinement;

    public TableCommits(Confinement confinement) {
        this.confinement = confinement;
    }

    /** The table as it would be, with nothing stored. */
    public TableMetadata preview(Store store, Caller caller, TableName name, Commit commit) {
        PendingVersion draft = new PendingVersion(store, confinement, name);
        draft.apply(caller, commit, null);
        return draft.metadata();
    }

    /** Gives a version that holds the commit, and may hold others that landed with it. */
    public StoredTable commit(Store store, Caller caller, TableName name, Commit commit, IdempotencyRecord receipt) {
        PureAppend append = PureAppend.mayBe(commit)
                ? store.justCommitted(name)
                        .filter(table -> !table.metadata().get(TableProperties.REBASE_APPENDS))
                        .or(() -> store.findTable(name))
                        .map(StoredTable::metadata)
                        .filter(table -> table.get(TableProperties.REBASE_APPENDS))
                        .flatMap(
                                table -> PureAppend.prove(commit, table, confinement.storageOf(store.catalog(), table)))
                        .orElse(null)
                : null;
        Request request = new Request(caller, commit, append, receipt);
        queueOf(store, name).together(request, batch -> land(store, name, batch));
        if (request.result == null) {
            throw request.failure;
        }
        return request.result;
    }

    /** Lands all of the commits or none. */
    public void transaction(Store store, Caller caller, Map<TableName, Commit> commits, IdempotencyRecord receipt) {
        if (commits.size() > MAX_TABLES) {
            throw HttpError.badRequest("A transaction can change at most " + MAX_TABLES + " tables.");
        }
        List<TableName> names =
                commits.keySet().stream().sorted(JdbcCatalog.LOCK_ORDER).toList();
        holding(
                store,
                names,
                () -> store.untilSwapped(() -> {
                    List<PendingVersion> drafts = names.stream()
                            .map(name -> new PendingVersion(store, confinement, name))
                            .toList();
                    drafts.forEach(draft -> draft.apply(caller, requireNonNull(commits.get(draft.name())), null));
                    publish(store, drafts, () -> receipt.write(""));
                    return drafts;
                }));
    }

    private void holding(Store store, List<TableName> names, Runnable work) {
        if (names.isEmpty()) {
            work.run();
        } else {
            queueOf(store, names.get(0)).alone(() -> holding(store, names.subList(1, names.size()), work));
        }
    }

    private void land(Store store, TableName name, List<Request> batch) {
        try {
            if (!landedOnLastCommit(store, name, batch)) {
                store.untilSwapped(() -> attempt(store, new PendingVersion(store, confinement, name), batch, true));
            }
        } catch (RuntimeException failure) {
            if (batch.size() == 1 || failure instanceof CommitUnknownException) {
                batch.forEach(request -> request.failure = failure);
            } else {
                // What one commit brought about, such as a folder that cannot be written, must not fail the others.
                batch.forEach(request -> land(store, name, List.of(request)));
            }
        }
    }

    /** A busy table is most often as this server left it. */
    private boolean landedOnLastCommit(Store store, TableName name, List<Request> batch) {
        StoredTable last = store.justCommitted(name).orElse(null);
        try {
            return last != null && attempt(store, new PendingVersion(store, confinement, name, last), batch, false);
        } catch (StaleCommitException movedSince) {
            return false;
        }
    }

    /** @param current false when only a swap shows whether the draft's base is current; nothing is decided without one then */
    private boolean attempt(Store store, PendingVersion draft, List<Request> batch, boolean current) {
        List<Request> accepted = new ArrayList<>();
        for (Request request : batch) {
            try {
                draft.apply(request.caller, request.commit, request.append);
                accepted.add(request);
            } catch (HttpError | SeracException refusal) {
                request.failure = refusal;
            }
        }
        Runnable receipts = () ->
                accepted.forEach(request -> request.receipt.write(draft.result().location()));
        if (accepted.stream().anyMatch(request -> !request.commit.updates().isEmpty())) {
            publish(store, List.of(draft), receipts);
        } else if (!current) {
            return false;
        } else if (!accepted.isEmpty()) {
            store.database().concurrentTransaction(receipts);
        }
        accepted.forEach(request -> request.result = draft.result());
        return true;
    }

    private void publish(Store store, List<PendingVersion> drafts, Runnable receipts) {
        Runnable moves = () -> {
            drafts.forEach(PendingVersion::swap);
            receipts.run();
        };
        try {
            drafts.forEach(PendingVersion::write);
            // A new name must not slip into a namespace that is being dropped.
            if (drafts.stream().anyMatch(PendingVersion::isNew)) {
                store.database().transaction(moves);
            } else {
                swaps.run(store.database(), moves);
            }
        } catch (StaleCommitException | IdempotencyRecord.Taken | HttpError | SeracException refused) {
            if (!(refused instanceof CommitUnknownException)) {
                drafts.forEach(PendingVersion::discard);
            }
            throw refused;
        }
        for (PendingVersion draft : drafts) {
            try {
                draft.cleanUp();
            } catch (RuntimeException e) {
                // The commit has landed, and must be neither refused nor tried again.
                store.environment()
                        .notices()
                        .accept("Old metadata files of " + draft.name() + " are left. " + e.getMessage());
            }
        }
    }

    private CommitQueue<Request> queueOf(Store store, TableName name) {
        return queues.get(Resource.ofTable(store.catalog().name(), name), table -> new CommitQueue<>());
    }
}
