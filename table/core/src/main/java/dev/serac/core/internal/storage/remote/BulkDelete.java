package dev.serac.core.internal.storage.remote;

import dev.serac.core.internal.storage.Location;
import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** One call's deletes, in batches that share a bucket and credentials. Only the keys that failed are sent again. */
final class BulkDelete {
    private static final int BATCHES_AT_ONCE = 16;
    /** After one of these, the bucket's other batches would only wait to fail the same way. */
    private static final Set<StoreFailure.Kind> HOPELESS =
            Set.of(StoreFailure.Kind.UNREACHABLE, StoreFailure.Kind.NO_BUCKET, StoreFailure.Kind.PASSING);

    private record Bucket(PrefixSettings route, String scheme, String name) {}

    private record Batch(Bucket bucket, List<String> locations) {}

    private final ObjectStore store;
    private final RequestRetries requests;
    private final Map<String, String> failures = Collections.synchronizedMap(new LinkedHashMap<>());
    private final Map<Bucket, StoreFailure> givenUp = new ConcurrentHashMap<>();

    BulkDelete(ObjectStore store, RequestRetries requests) {
        this.store = store;
        this.requests = requests;
    }

    Map<String, String> run(
            Collection<String> locations, Function<String, PrefixSettings> routes, NetworkThreads workers) {
        Map<Bucket, Batch> filling = new LinkedHashMap<>();
        List<Batch> batches = new ArrayList<>();
        for (String location : locations) {
            orRecord(List.of(location), () -> {
                Location parsed = Location.parse(location);
                Bucket bucket = new Bucket(routes.apply(location), parsed.scheme(), parsed.authority());
                Batch batch = filling.get(bucket);
                int most = store.deleteBatch(bucket.route().settings());
                if (batch == null || batch.locations().size() == most) {
                    batch = new Batch(bucket, new ArrayList<>());
                    filling.put(bucket, batch);
                    batches.add(batch);
                }
                batch.locations().add(location);
            });
        }
        workers.forEach(
                batches.size(), BATCHES_AT_ONCE, i -> orRecord(batches.get(i).locations(), () -> send(batches.get(i))));
        return failures;
    }

    private void send(Batch batch) {
        Map<String, String> left = new LinkedHashMap<>();
        batch.locations().forEach(location -> left.put(RequestTarget.keyOf(Location.parse(location)), location));
        Map<String, StoreFailure> reasons = new LinkedHashMap<>();
        StoreFailure last = givenUp.get(batch.bucket());
        if (last == null) {
            try {
                requests.send(batch.bucket().route(), batch.locations().get(0), target -> once(target, left, reasons));
                return;
            } catch (StoreFailure failure) {
                last = failure;
                if (HOPELESS.contains(failure.kind())) {
                    givenUp.put(batch.bucket(), failure);
                }
            }
        }
        for (Map.Entry<String, String> file : left.entrySet()) {
            StoreFailure reason = reasons.getOrDefault(file.getKey(), last);
            SeracException explained = requests.explain("delete", batch.bucket().route(), file.getValue(), reason);
            failures.put(file.getValue(), String.valueOf(explained.getMessage()));
        }
    }

    /** Takes what is gone out of {@code left}, and throws the failure that most deserves another try. */
    private boolean once(RequestTarget target, Map<String, String> left, Map<String, StoreFailure> reasons) {
        reasons.clear();
        store.delete(target, List.copyOf(left.keySet())).forEach((key, failure) -> {
            if (failure.kind() != StoreFailure.Kind.NO_FILE) {
                reasons.put(key, RequestRetries.withoutSecrets(failure, target));
            }
        });
        // A failure under a name that we did not send could be any key's.
        if (left.keySet().containsAll(reasons.keySet())) {
            left.keySet().retainAll(reasons.keySet());
        }
        if (reasons.isEmpty()) {
            return true;
        }
        throw reasons.values().stream()
                .filter(failure -> failure.kind() == StoreFailure.Kind.PASSING)
                .findFirst()
                .orElse(reasons.values().iterator().next());
    }

    private void orRecord(List<String> locations, Runnable step) {
        try {
            step.run();
        } catch (CancelledException e) {
            throw e;
        } catch (SeracException e) {
            locations.forEach(location -> failures.put(location, "Cannot delete " + location + ". " + e.getMessage()));
        }
    }
}
