package dev.serac.catalog.rest.internal.http;

/** Says who makes a request. Thread-safe. */
public interface SignIn {
    /** The request with its credentials. It is called anew for each try. */
    Request sign(Request request);

    /** The properties to check when the catalog turns the credentials down. */
    String settings();

    /** Takes a signed request that was turned down, and answers whether signing it again may help. */
    default boolean renewAfter(Request refused) {
        return false;
    }
}
