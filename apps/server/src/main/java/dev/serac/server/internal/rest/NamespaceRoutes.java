package dev.serac.server.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.catalog.rest.internal.wire.ErrorBody;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.rest.store.IdempotencyRecord;
import dev.serac.server.internal.rest.store.RestErrors;
import dev.serac.server.internal.rest.store.Store;
import dev.serac.server.internal.service.Services;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The routes of namespaces. */
final class NamespaceRoutes {
    /** The width of the database's column. */
    private static final int MAX_VALUE_LENGTH = 1000;

    private final Services services;

    NamespaceRoutes(Services services) {
        this.services = services;
    }

    Reply list(HttpCall call, Store store) {
        List<String> parent = HttpCall.namespaceOf(call.query("parent").orElse(""));
        if (!parent.isEmpty()) {
            if (!call.caller().sees(Resource.ofNamespace(call.catalogName(), parent))) {
                throw call.caller().lacks(Level.READ, "or in the namespace " + String.join(".", parent));
            }
            store.requireNamespace(parent);
        }
        Stream<List<String>> seen = store.catalog().listNamespaces(parent).stream()
                .filter(namespace -> call.caller().sees(Resource.ofNamespace(call.catalogName(), namespace)));
        return Pages.reply(call, "namespaces", seen, namespace -> namespace.get(parent.size()), namespace -> namespace);
    }

    Reply create(HttpCall call, Store store) {
        List<String> namespace = call.json().strings("namespace");
        call.require(Level.ADMIN, Resource.ofNamespace(call.catalogName(), namespace));
        call.audit("namespace", namespace);
        namespace.forEach(Store::checkName);
        Store.checkName(String.join(".", namespace));
        Map<String, String> properties = checked(store, call.json().stringMap("properties"));
        Reply reply = Reply.json(Json.object("namespace", namespace, "properties", properties));
        return store.keys()
                .once(
                        call,
                        receipt -> {
                            store.database().transaction(() -> {
                                if (store.catalog().namespaceExists(namespace)) {
                                    throw RestErrors.exists("Namespace already exists: " + String.join(".", namespace));
                                }
                                store.catalog().createNamespace(namespace, properties);
                                receipt.write("");
                            });
                            return reply;
                        },
                        outcome -> reply);
    }

    /** A grant on something within a namespace shows that it exists, and no more. */
    Reply load(HttpCall call, Store store) {
        store.requireNamespace(call.namespace());
        Map<String, String> properties = call.caller().may(Level.READ, call.resource())
                ? store.catalog().namespaceProperties(call.namespace())
                : Map.of();
        return Reply.json(Json.object("namespace", call.namespace(), "properties", properties));
    }

    Reply exists(HttpCall call, Store store) {
        store.requireNamespace(call.namespace());
        return Reply.empty(204);
    }

    Reply update(HttpCall call, Store store) {
        JsonObject body = call.json();
        Map<String, String> updates = checked(store, body.stringMap("updates"));
        Set<String> removals = new LinkedHashSet<>(body.has("removals") ? body.strings("removals") : List.of());
        List<String> both = removals.stream().filter(updates::containsKey).toList();
        if (!both.isEmpty()) {
            throw new HttpError(
                    422,
                    "UnprocessableEntityException",
                    "These properties are both updated and removed: " + both + ".");
        }
        Function<String, Reply> reply = json -> Reply.bytes(Reply.JSON, json.getBytes(UTF_8));
        return store.keys()
                .once(call, receipt -> reply.apply(update(store, call.namespace(), updates, removals, receipt)), reply);
    }

    Reply drop(HttpCall call, Store store) {
        List<String> namespace = call.namespace();
        JdbcCatalog catalog = store.catalog();
        return store.keys()
                .once(
                        call,
                        receipt -> services.lifecycle()
                                .drop(
                                        call.resource(),
                                        () -> store.database().transaction(() -> {
                                            store.requireNamespace(namespace);
                                            if (!catalog.listTables(namespace).isEmpty()
                                                    || !catalog.listViews(namespace)
                                                            .isEmpty()
                                                    || !catalog.listNamespaces(namespace)
                                                            .isEmpty()) {
                                                throw new HttpError(
                                                        409,
                                                        ErrorBody.NAMESPACE_NOT_EMPTY,
                                                        "Namespace " + String.join(".", namespace)
                                                                + " is not empty. Drop what is in it first.");
                                            }
                                            catalog.dropNamespace(namespace);
                                            receipt.write("");
                                        })));
    }

    private static String update(
            Store store,
            List<String> namespace,
            Map<String, String> updates,
            Set<String> removals,
            IdempotencyRecord receipt) {
        StringBuilder outcome = new StringBuilder();
        store.database().transaction(() -> {
            store.requireNamespace(namespace);
            Map<String, String> before = store.catalog().namespaceProperties(namespace);
            Set<String> removed = new LinkedHashSet<>(removals);
            removed.retainAll(before.keySet());
            store.catalog().updateNamespace(namespace, updates, removed);
            outcome.append(Json.write(Json.object(
                    "updated", updates.keySet(),
                    "removed", removed,
                    "missing",
                            removals.stream()
                                    .filter(name -> !removed.contains(name))
                                    .toList())));
            receipt.write(outcome.toString());
        });
        return outcome.toString();
    }

    private Map<String, String> checked(Store store, Map<String, String> properties) {
        properties.forEach((name, value) -> {
            Store.checkName(name);
            if (value.length() > MAX_VALUE_LENGTH || value.indexOf('\0') >= 0) {
                throw HttpError.badRequest("The namespace property '" + name + "' can have at most " + MAX_VALUE_LENGTH
                        + " characters, and no NUL.");
            }
        });
        services.confinement().checkNamespace(store.catalog(), properties);
        return properties;
    }
}
