package dev.serac.server.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.catalog.rest.internal.wire.CommitJson;
import dev.serac.catalog.rest.internal.wire.CreateViewRequest;
import dev.serac.catalog.rest.internal.wire.LoadResult;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.Property;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.ViewCommit;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.server.internal.confine.Confinement;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.rest.store.IdempotencyRecord;
import dev.serac.server.internal.rest.store.RestErrors;
import dev.serac.server.internal.rest.store.Store;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routes that read or write a view's metadata. */
final class ViewRoutes {
    private static final Property<Boolean> MAY_DROP_DIALECT = Property.flag("replace.drop-dialect.allowed", false);

    private final Confinement confinement;

    ViewRoutes(Confinement confinement) {
        this.confinement = confinement;
    }

    Reply load(HttpCall call, Store store) {
        return reply(view(store, call.table()));
    }

    Reply create(HttpCall call, Store store) {
        CreateViewRequest request = CreateViewRequest.read(call.json());
        TableName name = new TableName(call.namespace(), request.name());
        call.audit("view", name.toString());
        return once(call, store, receipt -> {
            store.requireFree(name, true);
            UUID uuid = store.environment().newId();
            String location = request.location() == null
                    ? store.catalog().newLocation(name, uuid)
                    : Location.withoutTrailingSlash(request.location());
            ViewCommit commit = ViewCommit.creation(
                    uuid.toString(), location, request.schema(), request.version(), request.properties());
            return land(call, store, name, null, commit, receipt);
        });
    }

    Reply commit(HttpCall call, Store store) {
        ViewCommit commit = CommitJson.readView(call.json());
        return once(
                call, store, receipt -> land(call, store, call.table(), view(store, call.table()), commit, receipt));
    }

    Reply register(HttpCall call, Store store) {
        TableName name = new TableName(call.namespace(), call.json().string("name"));
        String file = call.json().string("metadata-location");
        call.audit("view", name.toString());
        return once(call, store, receipt -> {
            store.requireFree(name, true);
            confinement.checkRegister(call.caller(), store.catalog(), name, file);
            ViewMetadata view = RegisteredMetadata.read(store, file, () -> read(store, file));
            swap(store, name, null, file, receipt);
            return view;
        });
    }

    private ViewMetadata land(
            HttpCall call,
            Store store,
            TableName name,
            @Nullable ViewMetadata base,
            ViewCommit commit,
            IdempotencyRecord receipt) {
        Environment environment = store.environment();
        byte[] json;
        try {
            json = commit.applyTo(base, environment.nowMs()).getBytes(UTF_8);
        } catch (StaleCommitException stale) {
            throw RestErrors.conflict(String.valueOf(stale.getMessage()));
        } catch (InvalidInputException invalid) {
            // The type that Apache Iceberg's clients raise for the same mistakes when they find them themselves.
            throw new HttpError(400, "IllegalArgumentException", String.valueOf(invalid.getMessage()));
        }
        ViewMetadata next = ViewMetadata.read(json, "The new version of " + name);
        if (base != null) {
            refuseLostDialects(base, next);
        }
        confinement.checkView(call.caller(), store.catalog(), name, base, next.location(), next.properties());
        String previous = base == null ? null : base.fileLocation();
        String folder = next.properties()
                .getOrDefault(TableProperties.METADATA_PATH.name(), Location.child(next.location(), "metadata"));
        String file = Location.child(folder, TableLocations.versionName(previous, environment.newId(), false));
        store.createFile(file, json);
        try {
            swap(store, name, previous, file, receipt);
        } catch (StaleCommitException | IdempotencyRecord.Taken | HttpError | SeracException refused) {
            if (!(refused instanceof CommitUnknownException)) {
                Cleanup.discard(store.catalog().storage(), environment, List.of(file));
            }
            throw refused;
        }
        return ViewMetadata.fromTree(next.tree(), file);
    }

    /** An engine that replaces a view must not take it from the others unawares. */
    private static void refuseLostDialects(ViewMetadata base, ViewMetadata next) {
        Set<String> lost = new TreeSet<>(base.definition().sqlByDialect().keySet());
        lost.removeAll(next.definition().sqlByDialect().keySet());
        if (!lost.isEmpty() && !MAY_DROP_DIALECT.in(next.properties())) {
            throw HttpError.badRequest("The new version would lose the view's dialects " + lost
                    + ". Set the view property '" + MAY_DROP_DIALECT.name() + "' to true to allow that.");
        }
    }

    private static void swap(
            Store store, TableName name, @Nullable String previous, String file, IdempotencyRecord receipt) {
        store.database().ensureTypes();
        store.database().transaction(() -> {
            store.requireNamespace(name.namespace());
            store.catalog().viewPointers().swap(name, previous, file);
            receipt.write(file);
        });
    }

    private static Reply once(HttpCall call, Store store, Function<IdempotencyRecord, ViewMetadata> change) {
        return store.keys()
                .once(
                        call,
                        receipt -> {
                            ViewMetadata view = store.untilSwapped(() -> change.apply(receipt));
                            call.audit("metadata", view.fileLocation());
                            return reply(view);
                        },
                        file -> reply(read(store, file)));
    }

    private static ViewMetadata view(Store store, TableName name) {
        return store.catalog().findView(name).orElseThrow(() -> RestErrors.noView(name));
    }

    private static ViewMetadata read(Store store, String file) {
        return ViewMetadata.read(store.catalog().storage().read(file), file);
    }

    private static Reply reply(ViewMetadata view) {
        return Reply.bytes(
                Reply.JSON,
                LoadResult.write(view.fileLocation(), Json.write(view.tree()).getBytes(UTF_8), List.of()));
    }
}
