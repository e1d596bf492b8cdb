package dev.serac.catalog.rest.internal.wire;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** The routes of a catalog, apart from those for its configuration and for tokens. */
public enum Endpoint {
    LIST_NAMESPACES("GET", "/namespaces"),
    CREATE_NAMESPACE("POST", "/namespaces"),
    LOAD_NAMESPACE("GET", "/namespaces/{namespace}"),
    NAMESPACE_EXISTS("HEAD", "/namespaces/{namespace}"),
    DROP_NAMESPACE("DELETE", "/namespaces/{namespace}"),
    UPDATE_NAMESPACE("POST", "/namespaces/{namespace}/properties"),
    LIST_TABLES("GET", "/namespaces/{namespace}/tables"),
    CREATE_TABLE("POST", "/namespaces/{namespace}/tables"),
    REGISTER_TABLE("POST", "/namespaces/{namespace}/register"),
    LOAD_TABLE("GET", "/namespaces/{namespace}/tables/{table}"),
    TABLE_EXISTS("HEAD", "/namespaces/{namespace}/tables/{table}"),
    COMMIT_TABLE("POST", "/namespaces/{namespace}/tables/{table}"),
    DROP_TABLE("DELETE", "/namespaces/{namespace}/tables/{table}"),
    UNREGISTER_TABLE("POST", "/namespaces/{namespace}/tables/{table}/unregister"),
    LOAD_CREDENTIALS("GET", "/namespaces/{namespace}/tables/{table}/credentials"),
    REPORT_METRICS("POST", "/namespaces/{namespace}/tables/{table}/metrics"),
    RENAME_TABLE("POST", "/tables/rename"),
    COMMIT_TRANSACTION("POST", "/transactions/commit"),
    PLAN_SCAN("POST", "/namespaces/{namespace}/tables/{table}/plan"),
    FETCH_PLAN("GET", "/namespaces/{namespace}/tables/{table}/plan/{plan-id}"),
    CANCEL_PLAN("DELETE", "/namespaces/{namespace}/tables/{table}/plan/{plan-id}"),
    FETCH_TASKS("POST", "/namespaces/{namespace}/tables/{table}/tasks"),
    LIST_VIEWS("GET", "/namespaces/{namespace}/views"),
    CREATE_VIEW("POST", "/namespaces/{namespace}/views"),
    REGISTER_VIEW("POST", "/namespaces/{namespace}/register-view"),
    LOAD_VIEW("GET", "/namespaces/{namespace}/views/{view}"),
    VIEW_EXISTS("HEAD", "/namespaces/{namespace}/views/{view}"),
    COMMIT_VIEW("POST", "/namespaces/{namespace}/views/{view}"),
    DROP_VIEW("DELETE", "/namespaces/{namespace}/views/{view}"),
    RENAME_VIEW("POST", "/views/rename");

    public static final String CONFIG_PATH = "/v1/config";
    public static final String TOKEN_PATH = "/v1/oauth/tokens";

    private final String method;
    private final String template;

    Endpoint(String method, String template) {
        this.method = method;
        this.template = template;
    }

    /** What a server that lists no endpoints serves. */
    public static Set<Endpoint> assumed() {
        return EnumSet.of(
                LIST_NAMESPACES,
                CREATE_NAMESPACE,
                LOAD_NAMESPACE,
                DROP_NAMESPACE,
                UPDATE_NAMESPACE,
                LIST_TABLES,
                CREATE_TABLE,
                LOAD_TABLE,
                COMMIT_TABLE,
                DROP_TABLE,
                REGISTER_TABLE,
                REPORT_METRICS,
                RENAME_TABLE,
                COMMIT_TRANSACTION);
    }

    /** The endpoint that a configuration lists this way, if Serac knows it. */
    public static Optional<Endpoint> named(String advertised) {
        return Arrays.stream(values())
                .filter(endpoint -> endpoint.advertised().equals(advertised))
                .findFirst();
    }

    public String method() {
        return method;
    }

    /** The path after {@code /v1} and the prefix, with its parameters in braces. */
    public String template() {
        return template;
    }

    /** As a configuration lists it. */
    public String advertised() {
        return method + " /v1/{prefix}" + template;
    }

    /**
     * The path from {@code /v1} on.
     *
     * @param prefix empty for none
     * @param segments one for each parameter, encoded by {@link WireNames}
     */
    public String path(String prefix, String... segments) {
        StringBuilder path = new StringBuilder(prefix.isEmpty() ? "/v1" : "/v1/" + prefix);
        int next = 0;
        for (String part : template.substring(1).split("/")) {
            path.append('/').append(part.startsWith("{") ? segments[next++] : part);
        }
        return path.toString();
    }
}
