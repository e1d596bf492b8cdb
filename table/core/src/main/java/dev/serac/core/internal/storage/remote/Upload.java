package dev.serac.core.internal.storage.remote;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The writing of one new object, in as many requests as the store needs. Each request is retried by itself. */
public final class Upload {
    private static final int PARTS_AT_ONCE = 4;
    /** S3's limit, which is the lowest. */
    private static final int MOST_PARTS = 10_000;

    /** Sends one part, counted from 0. */
    public interface PartSender<T> {
        T send(RequestTarget target, int index, byte[] bytes);
    }

    private final String id = UUID.randomUUID().toString();
    private final PrefixSettings route;
    private final String location;
    private final UploadContent content;
    private final boolean replaces;
    private final RequestRetries requests;
    private final NetworkThreads workers;

    Upload(
            PrefixSettings route,
            String location,
            UploadContent content,
            boolean replaces,
            RequestRetries requests,
            NetworkThreads workers) {
        this.route = route;
        this.location = location;
        this.content = content;
        this.replaces = replaces;
        this.requests = requests;
        this.workers = workers;
    }

    /** Stored with the object, it tells our own write from another's when a reply was lost. */
    public String id() {
        return id;
    }

    /** Whether it may take the place of an object. */
    public boolean replaces() {
        return replaces;
    }

    public StoreSettings settings() {
        return route.settings();
    }

    public long size() {
        return content.size();
    }

    public byte[] bytes(long offset, int length) {
        return content.parts().read(offset, length);
    }

    /** The checksum that every store verifies. */
    public static byte[] md5(byte[] bytes) {
        try {
            return MessageDigest.getInstance("MD5").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has MD5.", e);
        }
    }

    public <T> T send(Function<RequestTarget, T> request) {
        return requests.send(route, location, request);
    }

    /** Sends a few parts at a time, and gives their results in order. Parts grow where there would be too many. */
    public <T> List<T> sendParts(int wantedSize, PartSender<T> sender) {
        long partSize = Math.max(wantedSize, size() / MOST_PARTS + 1);
        int count = (int) ((size() + partSize - 1) / partSize);
        AtomicReferenceArray<T> results = new AtomicReferenceArray<>(count);
        workers.forEach(count, PARTS_AT_ONCE, index -> {
            long offset = index * partSize;
            byte[] bytes = bytes(offset, Math.toIntExact(Math.min(partSize, size() - offset)));
            results.set(index, send(target -> sender.send(target, index, bytes)));
        });
        return IntStream.range(0, count).mapToObj(results::get).toList();
    }
}
