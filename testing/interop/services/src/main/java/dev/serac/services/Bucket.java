package dev.serac.services;

import java.net.URI;
import java.util.Map;
import java.util.function.Function;

/** A bucket or container, and the Iceberg properties that reach it. */
public final class Bucket {
    private final String name;
    private final String location;
    private final URI endpoint;
    private final Function<URI, Map<String, String>> properties;

    Bucket(String name, String location, URI endpoint, Function<URI, Map<String, String>> properties) {
        this.name = name;
        this.location = location;
        this.endpoint = endpoint;
        this.properties = properties;
    }

    public String name() {
        return name;
    }

    /** Such as {@code s3://test1}, with no slash at the end. */
    public String location() {
        return location;
    }

    /** The service's own address, to put a {@link FaultyProxy} in front of. */
    public URI endpoint() {
        return endpoint;
    }

    public Map<String, String> properties() {
        return properties.apply(endpoint);
    }

    /** The same, with every request going through the proxy. */
    public Map<String, String> properties(FaultyProxy proxy) {
        return properties.apply(proxy.endpoint());
    }
}
