package dev.serac.core.internal.storage.remote;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.StorageProperties;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;

/** The one retry loop of object stores, and the words for a request that failed for good. */
final class RequestRetries {
    /** A store that has never answered is more likely misspelt than down, so the user hears of it at once. */
    private static final Duration FIRST_CONTACT = Duration.ofSeconds(2);

    private static final int FIRST_CONTACT_RETRIES = 2;
    private static final int LONGEST_DETAIL = 300;

    private final ObjectStore store;
    private final Consumer<Duration> sleeper;
    private volatile String lastAnswered = "";

    RequestRetries(ObjectStore store, Consumer<Duration> sleeper) {
        this.store = store;
        this.sleeper = sleeper;
    }

    /** Gives the request's result, or throws its last {@link StoreFailure}. Each try has the credentials of its moment. */
    <T> T send(PrefixSettings route, String location, Function<RequestTarget, T> request) {
        String endpoint = store.endpoint(Location.parse(location), route.settings());
        int retries = route.settings().number("s3.retry.num-retries", 9, 0, 1000);
        long start = System.nanoTime();
        boolean renewed = false;
        for (int tried = 0; ; tried++) {
            RequestTarget target = route.target(location);
            try {
                T result = request.apply(target);
                lastAnswered = endpoint;
                return result;
            } catch (StoreFailure failure) {
                if (failure.kind() == StoreFailure.Kind.DENIED && !renewed && route.renewAfterRefusal(target)) {
                    renewed = true;
                    continue;
                }
                boolean mayPass = switch (failure.kind()) {
                    case PASSING -> true;
                    case UNREACHABLE ->
                        endpoint.equals(lastAnswered)
                                || (tried < FIRST_CONTACT_RETRIES
                                        && System.nanoTime() - start < FIRST_CONTACT.toNanos());
                    default -> false;
                };
                if (!mayPass || tried >= retries) {
                    throw withoutSecrets(failure, target);
                }
                sleeper.accept(pause(route.settings(), tried));
            }
        }
    }

    SeracException explain(String verb, PrefixSettings route, String location, StoreFailure failure) {
        Location parsed = Location.parse(location);
        String endpoint = store.endpoint(parsed, route.settings());
        String detail = " (" + failure.getMessage() + ").";
        String checkEndpoint = " Check " + store.advice().endpoint() + ".";
        if (failure.kind() == StoreFailure.Kind.NO_FILE && verb.equals("read")) {
            return new NotFoundException(ErrorCode.PATH_NOT_FOUND, "The file " + location + " does not exist.");
        }
        String reason = switch (failure.kind()) {
            case NO_BUCKET ->
                "'" + parsed.authority() + "' does not exist at " + endpoint + ". Check the location or warehouse, and "
                        + store.advice().endpoint() + ".";
            case EXISTS -> "it exists already.";
            case DENIED ->
                "access was denied" + detail + " Check "
                        + (route.isDelegated()
                                ? "what the catalog grants you on this table"
                                : store.advice().credentials())
                        + ".";
            case MISDIRECTED -> endpoint + " is not the place for it" + detail + checkEndpoint;
            case UNREACHABLE -> endpoint + " cannot be reached" + detail + checkEndpoint;
            case PASSING -> endpoint + " kept failing" + detail + " Try again later.";
            case NO_FILE, BEYOND_END, OTHER -> "the request to " + endpoint + " failed" + detail;
        };
        ErrorCode code =
                failure.kind() == StoreFailure.Kind.DENIED ? ErrorCode.ACCESS_DENIED : ErrorCode.STORAGE_FAILURE;
        return new StorageException(code, "Cannot " + verb + " " + location + ": " + reason, null);
    }

    /** Doubles with each try. Chance keeps throttled threads from coming back together. */
    private static Duration pause(StoreSettings settings, int tried) {
        long least = settings.number("s3.retry.min-wait-ms", 100, 0, 3_600_000);
        long most = settings.number("s3.retry.max-wait-ms", 10_000, 0, 3_600_000);
        long wait = least << Math.min(tried, 20);
        return Duration.ofMillis(
                Math.min(most, wait + ThreadLocalRandom.current().nextLong(wait / 2 + 1)));
    }

    /** Servers and SDKs quote what they were sent. */
    static StoreFailure withoutSecrets(StoreFailure failure, RequestTarget target) {
        String detail = String.valueOf(failure.getMessage()).replaceAll("\\?\\S*=\\S*", "?***");
        for (StoreSettings settings : List.of(target.credentials(), target.settings())) {
            for (String name : settings.values().keySet()) {
                String secret = settings.text(name);
                if (secret != null && StorageProperties.isSecret(name)) {
                    detail = detail.replace(secret, "***");
                }
            }
        }
        String line = detail.lines().findFirst().orElse("");
        return new StoreFailure(failure.kind(), line.substring(0, Math.min(line.length(), LONGEST_DETAIL)));
    }
}
