package dev.serac.server.internal.http;

import dev.serac.error.CommitUnknownException;
import dev.serac.error.ErrorCode;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.watch.AuditLog;
import dev.serac.server.internal.watch.ServerMetrics;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Takes each request through the gate, its route's check of access and its handler, and records the outcome. */
public final class Dispatcher {
    /** The one route that never waits for a worker. */
    public static final String HEALTH = "/health";

    private final Routes routes;
    private final AccessCheck gate;
    private final ServedCatalogs catalogs;
    private final AuditLog audit;
    private final ServerMetrics metrics;
    private final Consumer<String> notices;

    public Dispatcher(
            Routes routes,
            AccessCheck gate,
            ServedCatalogs catalogs,
            AuditLog audit,
            ServerMetrics metrics,
            Consumer<String> notices) {
        this.routes = routes;
        this.gate = gate;
        this.catalogs = catalogs;
        this.audit = audit;
        this.metrics = metrics;
        this.notices = notices;
    }

    /** A body is read only for a caller who has the access that the route needs. */
    void dispatch(Exchange exchange) {
        long start = System.nanoTime();
        Request request = exchange.request();
        HttpFields headers = request.getHeaders();
        String path = String.valueOf(request.getHttpURI().getPath());
        Routes.Match match = routes.find(request.getMethod(), path).orElse(null);
        HttpCall call = null;
        CompletableFuture<Reply> outcome;
        try {
            gate.admit(headers.get(HttpHeader.HOST), headers.get(HttpHeader.ORIGIN));
            if (match == null) {
                outcome = CompletableFuture.completedFuture(noRoute(request.getMethod(), path));
            } else {
                Caller caller = match.route().need().equals(RequiredAccess.NOTHING)
                        ? Caller.NOBODY
                        : gate.identify(headers.get(HttpHeader.AUTHORIZATION));
                call = new HttpCall(request, match, caller, catalogs);
                outcome = readAndAnswer(exchange, call);
            }
        } catch (RuntimeException | StackOverflowError | LinkageError failure) {
            outcome = CompletableFuture.failedFuture(failure);
        }
        HttpCall known = call;
        outcome.exceptionally(failure -> refusal(failure, known, request))
                .thenAccept(reply -> {
                    if (known != null) {
                        record(known, request, reply.status());
                    }
                    metrics.request(
                            match == null ? "unknown" : match.route().toString(),
                            reply.status(),
                            System.nanoTime() - start);
                    exchange.send(reply);
                })
                .exceptionally(failure -> {
                    exchange.fail(failure);
                    return null;
                });
    }

    private static CompletableFuture<Reply> readAndAnswer(Exchange exchange, HttpCall call) {
        RequiredAccess need = call.route().need();
        need.check(call);
        int limit = need.equals(RequiredAccess.NOTHING) ? RequestBody.MAX_PUBLIC_BYTES : RequestBody.MAX_BYTES;
        return exchange.readBody(call.caller().name(), limit).thenApply(body -> {
            call.received(body);
            return answer(call);
        });
    }

    private Reply refusal(Throwable thrown, @Nullable HttpCall call, Request request) {
        Throwable failure =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        HttpError error = explain(failure, request);
        boolean isStranger = call == null || call.caller().equals(Caller.NOBODY);
        return (isStranger && concernsTheDatabase(failure) ? withheld(failure) : error).reply();
    }

    private static Reply answer(HttpCall call) {
        RequiredAccess need = call.route().need();
        Reply reply = call.route().handler().apply(call);
        if (need.kind() == RequiredAccess.Kind.ASKED && !call.hasAsked() && reply.status() < 400) {
            throw new IllegalStateException(call.route() + " did not ask what its caller may do");
        }
        return reply;
    }

    private Reply noRoute(String method, String path) {
        List<String> methods = routes.methodsOf(path);
        return methods.isEmpty()
                ? new HttpError(404, "NotFoundException", "This server has no route " + method + " " + path + ".")
                        .reply()
                : new HttpError(405, "BadRequestException", path + " takes " + String.join(", ", methods) + ".")
                        .reply()
                        .withHeader("Allow", String.join(", ", methods));
    }

    private void record(HttpCall call, Request request, int status) {
        if (call.route().changes() || !call.audited().isEmpty() || status == 403) {
            Map<String, @Nullable Object> fields =
                    Json.object("address", Request.getRemoteAddr(request), "path", call.rawPath(), "status", status);
            fields.putAll(call.audited());
            audit.record(call.caller().name(), call.route().toString(), fields);
        }
    }

    private static boolean concernsTheDatabase(Throwable failure) {
        return failure instanceof StorageException
                || failure instanceof CommitUnknownException
                || failure instanceof UnsupportedFeatureException;
    }

    /** The database's complaints name its host and user, which are not for those who have not signed in. */
    private HttpError withheld(Throwable failure) {
        notices.accept("error: " + failure.getMessage());
        return HttpError.unavailable("The server cannot use its catalog database. Its log says why.");
    }

    /** The details of a fault of ours go to the operator, and the client gets an id to find them by. */
    private HttpError explain(Throwable failure, Request request) {
        return HttpError.of(failure).orElseGet(() -> {
            UUID id = UUID.randomUUID();
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            notices.accept("error: Fault " + id + " in " + request.getMethod() + " "
                    + request.getHttpURI().getPath() + ": " + trace);
            return new HttpError(
                    500,
                    "InternalServerError",
                    "This is a fault of Serac. The server's log has it as " + id + ".",
                    ErrorCode.INTERNAL_ERROR);
        });
    }
}
