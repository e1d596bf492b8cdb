package dev.serac.server.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.reply.Reply;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists in pages. A token is the last name of its page, so it holds on any server, and while names come and go. */
final class Pages {
    private static final int MAX_SIZE = 10_000;
    private static final String TOKEN_VERSION = "1.";

    private Pages() {}

    /** Without a {@code pageToken}, even an empty one, the spec wants the whole list. */
    static <T> Reply reply(
            HttpCall call, String field, Stream<T> items, Function<T, String> nameOf, Function<T, Object> form) {
        int size = call.query("pageSize").map(Pages::size).orElse(MAX_SIZE);
        Optional<String> after = call.query("pageToken").map(Pages::nameIn);
        List<T> rest = items.filter(
                        item -> after.isEmpty() || nameOf.apply(item).compareTo(after.get()) > 0)
                .sorted(Comparator.comparing(nameOf))
                .toList();
        List<T> page = after.isPresent() && rest.size() > size ? rest.subList(0, size) : rest;
        Map<String, @Nullable Object> json =
                Json.object(field, page.stream().map(form).toList());
        json.put("next-page-token", page.size() == rest.size() ? null : tokenOf(nameOf.apply(page.get(size - 1))));
        return Reply.json(json);
    }

    private static int size(String text) {
        if (!text.matches("0*[1-9][0-9]{0,17}")) {
            throw HttpError.badRequest("pageSize must be a whole number above 0.");
        }
        return (int) Math.min(MAX_SIZE, Long.parseLong(text));
    }

    private static String tokenOf(String name) {
        return TOKEN_VERSION + Base64.getUrlEncoder().withoutPadding().encodeToString(name.getBytes(UTF_8));
    }

    private static String nameIn(String token) {
        HttpError foreign = HttpError.badRequest("The pageToken is not one of this server's. Start with an empty one.");
        if (token.isEmpty()) {
            return "";
        }
        if (!token.startsWith(TOKEN_VERSION)) {
            throw foreign;
        }
        try {
            return new String(Base64.getUrlDecoder().decode(token.substring(TOKEN_VERSION.length())), UTF_8);
        } catch (IllegalArgumentException notBase64) {
            throw foreign;
        }
    }
}
