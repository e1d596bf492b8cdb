package dev.serac.server.internal.http;

import dev.serac.server.internal.reply.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The table of routes, which is filled before the server starts. In a template, {@code {name}} stands for one segment
 * and a last {@code {name*}} for all the rest. {@code {prefix}} names a catalog, and a request that leaves it out means
 * the default one. The first route that fits is taken.
 */
public final class Routes {
    private static final String PREFIX = "{prefix}";

    /** @param parameters as they were sent, not yet decoded */
    record Match(Route route, Map<String, String> parameters) {}

    private record Shape(Route route, List<String> segments) {
        Optional<Match> match(List<String> path) {
            boolean open = segments.get(segments.size() - 1).endsWith("*}");
            if (open ? path.size() < segments.size() : path.size() != segments.size()) {
                return Optional.empty();
            }
            Map<String, String> parameters = new HashMap<>();
            for (int i = 0; i < segments.size(); i++) {
                String segment = segments.get(i);
                if (segment.endsWith("*}")) {
                    parameters.put(
                            segment.substring(1, segment.length() - 2), String.join("/", path.subList(i, path.size())));
                } else if (segment.startsWith("{") && !path.get(i).isEmpty()) {
                    parameters.put(segment.substring(1, segment.length() - 1), path.get(i));
                } else if (!segment.equals(path.get(i))) {
                    return Optional.empty();
                }
            }
            return Optional.of(new Match(route, parameters));
        }
    }

    private final List<Route> all = new ArrayList<>();
    private final List<Shape> shapes = new ArrayList<>();
    private int withoutPrefix;

    public void add(String method, String template, RequiredAccess need, Function<HttpCall, Reply> handler) {
        Route route = new Route(method, template, need, handler);
        if (all.stream().anyMatch(other -> other.toString().equals(route.toString()))) {
            throw new IllegalArgumentException(route + " is in the table already");
        }
        all.add(route);
        List<String> segments = split(template);
        shapes.add(new Shape(route, segments));
        if (segments.contains(PREFIX)) {
            // These come first, or /v1/namespaces/namespaces would be taken for a catalog's list.
            shapes.add(withoutPrefix++, new Shape(route, split(template.replace("/" + PREFIX, ""))));
        }
    }

    public List<Route> all() {
        return List.copyOf(all);
    }

    /** A HEAD with no route of its own is answered by the GET. */
    Optional<Match> find(String method, String rawPath) {
        List<String> path = split(rawPath);
        for (Shape shape : shapes) {
            Optional<Match> match = shape.route.method().equals(method) ? shape.match(path) : Optional.empty();
            if (match.isPresent()) {
                return match;
            }
        }
        return method.equals("HEAD") ? find("GET", rawPath) : Optional.empty();
    }

    List<String> methodsOf(String rawPath) {
        List<String> path = split(rawPath);
        return shapes.stream()
                .filter(shape -> shape.match(path).isPresent())
                .map(shape -> shape.route.method())
                .distinct()
                .toList();
    }

    private static List<String> split(String path) {
        return Arrays.asList(path.split("/", -1));
    }
}
