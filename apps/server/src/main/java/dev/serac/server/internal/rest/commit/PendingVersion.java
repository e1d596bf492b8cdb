package dev.serac.server.internal.rest.commit;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.owner.PointerMoves;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.Requirement;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.server.internal.confine.Confinement;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.rest.store.RestErrors;
import dev.serac.server.internal.rest.store.Store;
import dev.serac.server.internal.rest.store.StoredTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One table's next version, while commits are applied to it and until its pointer has moved. */
final class PendingVersion {
    private final Store store;
    private final Confinement confinement;
    private final TableName name;
    private final @Nullable StoredTable base;
    private final AppendRebase rebase;
    private final Map<String, byte[]> files = new LinkedHashMap<>();
    private final Queue<String> written = new ConcurrentLinkedQueue<>();
    private @Nullable TableMetadata current;
    private @Nullable StoredTable result;

    PendingVersion(Store store, Confinement confinement, TableName name) {
        this(store, confinement, name, store.findTable(name).orElse(null));
    }

    /** @param base null when the table does not exist */
    PendingVersion(Store store, Confinement confinement, TableName name, @Nullable StoredTable base) {
        this.store = store;
        this.confinement = confinement;
        this.name = name;
        this.base = base;
        this.current = base == null ? null : base.metadata();
        this.rebase = new AppendRebase(store.environment());
    }

    /** A commit that is refused leaves the draft as it was. */
    void apply(Caller caller, Commit commit, @Nullable PureAppend append) {
        if (current == null) {
            if (!commit.requirements().contains(new Requirement.Create())) {
                throw RestErrors.noTable(name);
            }
            store.requireFree(name, false);
        } else if (commit.requirements().contains(new Requirement.Create())) {
            throw RestErrors.exists("Requirement failed: table already exists: " + name);
        }
        confinement.checkCommit(caller, store.catalog(), name, current, commit);
        AppendRebase.Moved moved = append == null || current == null
                ? null
                : rebase.onto(current, append, table -> confinement.storageOf(store.catalog(), table));
        long now = store.environment().nowMs();
        TableMetadata next;
        try {
            next = (moved == null ? commit : moved.commit()).applyTo(current, now);
        } catch (StaleCommitException stale) {
            throw RestErrors.conflict(String.valueOf(stale.getMessage()));
        } catch (NotFoundException unknownField) {
            throw HttpError.badRequest(String.valueOf(unknownField.getMessage()));
        }
        CommitRules.check(commit, next, now);
        if (moved != null) {
            files.put(moved.listLocation(), moved.list());
        }
        current = next;
    }

    TableName name() {
        return name;
    }

    boolean isNew() {
        return base == null;
    }

    TableMetadata metadata() {
        return requireNonNull(current);
    }

    /** The version that the commits were applied to, until {@link #write}. */
    StoredTable result() {
        return requireNonNull(result == null ? base : result);
    }

    void write() {
        TableMetadata next = metadata();
        String location = new TableLocations(next)
                .nextVersionFile(baseLocation(), store.environment().newId());
        byte[] json = MetadataWriter.toBytes(next);
        files.put(location, location.endsWith(".gz.metadata.json") ? Compression.gzip(json) : json);
        store.environment()
                .map(List.copyOf(files.entrySet()), file -> {
                    store.createFile(file.getKey(), file.getValue());
                    return written.add(file.getKey());
                })
                .forEach(done -> {});
        result = new StoredTable(next.storedAt(location), json);
        // A load right after the swap finds it.
        store.remember(result);
    }

    /** Within a transaction. */
    void swap() {
        if (isNew()) {
            store.requireNamespace(name.namespace());
        }
        store.catalog().tablePointers().swap(name, baseLocation(), result().location());
    }

    void discard() {
        if (result != null) {
            store.forget(result);
        }
        Cleanup.discard(store.catalog().storage(), store.environment(), written);
    }

    /** The log of a registered table may name any file, so only the table's own are deleted. */
    void cleanUp() {
        store.noteCommit(name, result());
        if (base != null) {
            store.forget(base);
        }
        TableMetadata landed = result().metadata();
        List<String> old = new PointerMoves(store.catalog().directory(), store.environment())
                .committed(name, base == null ? null : base.metadata(), landed);
        if (!old.isEmpty()) {
            Cleanup.discard(confinement.storageOf(store.catalog(), landed), store.environment(), old);
        }
    }

    private @Nullable String baseLocation() {
        return base == null ? null : base.location();
    }
}
