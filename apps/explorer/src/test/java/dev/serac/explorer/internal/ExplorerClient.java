package dev.serac.explorer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.server.internal.TestServer;
import java.util.ArrayList;
import java.util.List;

/** Asks the explorer's routes as the page does, with one caller's headers. */
final class ExplorerClient {
    private final TestServer server;
    private final String[] headers;

    ExplorerClient(TestServer server, String... headers) {
        this.server = server;
        this.headers = headers;
    }

    String[] headers() {
        return headers;
    }

    static String path(String table, String view) {
        return "/explorer/api/local/tables/" + table.replace('.', '/') + (view.isEmpty() ? "" : "/" + view);
    }

    TestServer.Answer get(String table, String view) {
        return server.get(path(table, view), headers);
    }

    JsonObject view(String table, String view) {
        TestServer.Answer answer = get(table, view);
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return answer.json();
    }

    TestServer.Answer post(String table, String action, Object... namesAndValues) {
        return server.send("POST", path(table, action), Json.object(namesAndValues), headers);
    }

    TestServer.Answer start(String sql, boolean confirmed) {
        return server.send(
                "POST", "/explorer/api/local/statements", Json.object("sql", sql, "confirmed", confirmed), headers);
    }

    TestServer.Answer finish(TestServer.Answer started) {
        TestServer.Answer state = started;
        while (state.status() == 200 && state.json().string("state").equals("running")) {
            state = server.get(taskOf(started), headers);
        }
        return state;
    }

    static String taskOf(TestServer.Answer started) {
        return "/explorer/api/tasks/" + started.json().string("id");
    }

    TestServer.Answer run(String sql) {
        return finish(start(sql, true));
    }

    /** The first page. */
    List<Object> rows(String sql) {
        TestServer.Answer answer = run(sql);
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return new ArrayList<>((List<?>) answer.json().object("rows").raw("items"));
    }

    String refusal(String sql) {
        TestServer.Answer answer = run(sql);
        assertThat(answer.status()).as("%s gave %s", sql, answer.body()).isBetween(400, 499);
        return answer.errorMessage();
    }
}
