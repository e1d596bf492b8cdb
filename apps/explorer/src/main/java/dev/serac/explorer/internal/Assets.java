package dev.serac.explorer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.NotFoundException;
import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.reply.Reply;
import dev.serac.sql.internal.Vocabulary;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** The page and its files, from the class path. They hold nothing of any catalog, so they need no sign-in. */
final class Assets {
    /** No inline code, nothing from another origin, and no API that parses text as markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final String CODEMIRROR = "/META-INF/resources/webjars/codemirror/5.65.19/";
    private static final Map<String, String> LIBRARIES = Map.of(
            "lib/d3.js", "/META-INF/resources/webjars/d3/7.9.0/dist/d3.min.js",
            "lib/codemirror.js", CODEMIRROR + "lib/codemirror.js",
            "lib/codemirror.css", CODEMIRROR + "lib/codemirror.css",
            "lib/codemirror-sql.js", CODEMIRROR + "mode/sql/sql.js",
            "lib/codemirror-hint.js", CODEMIRROR + "addon/hint/show-hint.js",
            "lib/codemirror-sql-hint.js", CODEMIRROR + "addon/hint/sql-hint.js");
    private static final String WORDS = "lib/words.js";

    private static final Pattern OWN_FILE = Pattern.compile("([a-z]+/)?[a-z-]+\\.(js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    private Assets() {}

    static void addTo(Routes routes) {
        routes.add("GET", "/", RequiredAccess.NOTHING, call -> serve(call, "page/index.html"));
        routes.add("GET", "/explorer/assets/{file*}", RequiredAccess.NOTHING, call -> {
            String file = call.rawParameter("file");
            if (!OWN_FILE.matcher(file).matches() && !LIBRARIES.containsKey(file)) {
                throw missing();
            }
            return file.equals(WORDS)
                    ? serve(call, file, words())
                    : serve(call, LIBRARIES.getOrDefault(file, "page/" + file));
        });
    }

    /** A module with the words that the console's editor colours and completes. */
    private static byte[] words() {
        Object words = Json.object(
                "keywords", Vocabulary.KEYWORDS.stream().sorted().toList(), "functions", Vocabulary.functions());
        return ("export default " + Json.write(words) + ";").getBytes(UTF_8);
    }

    private static Reply serve(HttpCall call, String resource) {
        return serve(call, resource, read(resource));
    }

    private static Reply serve(HttpCall call, String resource, byte[] content) {
        String tag = "\"" + UUID.nameUUIDFromBytes(content) + "\"";
        String type = TYPES.get(resource.substring(resource.lastIndexOf('.') + 1)) + "; charset=utf-8";
        return (call.header("If-None-Match").filter(tag::equals).isPresent()
                        ? Reply.empty(304)
                        : Reply.bytes(type, content))
                .withHeader("ETag", tag)
                .withHeader("Cache-Control", "no-cache")
                .withHeader("Content-Security-Policy", POLICY)
                .withHeader("Referrer-Policy", "no-referrer");
    }

    private static byte[] read(String resource) {
        try (InputStream in = Assets.class.getResourceAsStream(resource)) {
            if (in == null) {
                throw missing();
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static NotFoundException missing() {
        return new NotFoundException("The explorer has no such file.");
    }
}
