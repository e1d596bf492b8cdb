package dev.serac.storage.s3.internal;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.remote.ObjectStore;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.core.internal.storage.remote.Upload;
import java.io.EOFException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;

/** The requests of S3. */
final class S3Store implements ObjectStore {
    private static final int MOST_KEYS_IN_A_DELETE = 1000;

    private final S3Calls calls = new S3Calls();
    private final S3Writer writer = new S3Writer(calls, this::stat);

    @Override
    public Advice advice() {
        return new Advice(
                "s3.access-key-id and s3.secret-access-key, or the AWS profile, role or environment, and what they allow",
                "s3.endpoint, s3.path-style-access and client.region");
    }

    @Override
    public String endpoint(Location location, StoreSettings settings) {
        return calls.endpoint(settings);
    }

    @Override
    public byte[] read(RequestTarget file) {
        return get(file, null);
    }

    @Override
    public byte[] read(RequestTarget file, long offset, int length) {
        return get(file, offset + "-" + (offset + length - 1));
    }

    @Override
    public Stat stat(RequestTarget file) {
        try {
            return head(file);
        } catch (StoreFailure failure) {
            if (failure.kind() == StoreFailure.Kind.PASSING || failure.kind() == StoreFailure.Kind.UNREACHABLE) {
                throw failure;
            }
            // The reply to a HEAD has no body, so only a GET tells a missing file from a missing bucket.
            get(file, "0-0");
            return head(file);
        }
    }

    @Override
    public void write(Upload upload) {
        writer.write(upload);
    }

    @Override
    public int deleteBatch(StoreSettings settings) {
        return settings.number("s3.delete.batch-size", MOST_KEYS_IN_A_DELETE, 1, MOST_KEYS_IN_A_DELETE);
    }

    @Override
    public Map<String, StoreFailure> delete(RequestTarget bucket, List<String> keys) {
        Map<String, StoreFailure> failures = new LinkedHashMap<>();
        if (keys.size() > 1 && deleteTogether(bucket, keys, failures)) {
            return failures;
        }
        for (String key : keys) {
            try {
                calls.make(
                        bucket,
                        (s3, as) -> s3.deleteObject(request ->
                                request.bucket(bucket.bucket()).key(key).overrideConfiguration(as.build())));
            } catch (StoreFailure failure) {
                failures.put(key, failure);
            }
        }
        return failures;
    }

    @Override
    public Page list(RequestTarget prefix, boolean deep, @Nullable String page) {
        ListObjectsV2Response reply = calls.make(
                prefix,
                (s3, as) -> s3.listObjectsV2(request -> request.bucket(prefix.bucket())
                        .prefix(prefix.key())
                        .delimiter(deep ? null : "/")
                        .continuationToken(page)
                        // XML cannot carry every character of a key.
                        .encodingType(EncodingType.URL)
                        .overrideConfiguration(as.build())));
        boolean more = Boolean.TRUE.equals(reply.isTruncated());
        if (more && reply.nextContinuationToken() == null) {
            throw new StoreFailure(StoreFailure.Kind.OTHER, "the listing breaks off with no way to go on");
        }
        return new Page(
                Stream.concat(
                                reply.contents().stream()
                                        .map(object -> new Entry(object.key(), object.size(), object.lastModified())),
                                reply.commonPrefixes().stream().map(folder -> Entry.folder(folder.prefix())))
                        .toList(),
                more ? reply.nextContinuationToken() : null);
    }

    @Override
    public void close() {
        calls.close();
    }

    private byte[] get(RequestTarget file, @Nullable String range) {
        return calls.make(file, (s3, as) -> {
            new ObjectOptions(file.settings()).addKey(as);
            try (ResponseInputStream<GetObjectResponse> body = s3.getObject(request -> request.bucket(file.bucket())
                    .key(file.key())
                    .range(range == null ? null : "bytes=" + range)
                    .overrideConfiguration(as.build()))) {
                Long length = body.response().contentLength();
                if (range != null && body.response().contentRange() == null && !range.startsWith("0-")) {
                    body.abort();
                    throw new StoreFailure(StoreFailure.Kind.OTHER, "it sent the whole file in place of a range");
                }
                if (length == null) {
                    return body.readAllBytes();
                }
                byte[] bytes = new byte[Math.toIntExact(length)];
                if (body.readNBytes(bytes, 0, bytes.length) < length) {
                    throw new EOFException("the reply broke off");
                }
                return bytes;
            }
        });
    }

    private Stat head(RequestTarget file) {
        HeadObjectResponse reply = calls.make(file, (s3, as) -> {
            new ObjectOptions(file.settings()).addKey(as);
            return s3.headObject(
                    request -> request.bucket(file.bucket()).key(file.key()).overrideConfiguration(as.build()));
        });
        return new Stat(reply.contentLength(), reply.metadata().get(WRITE_ID));
    }

    /** False where the store has no such request. Its reply is a 200 even if every key failed. */
    private boolean deleteTogether(RequestTarget bucket, List<String> keys, Map<String, StoreFailure> failures) {
        List<ObjectIdentifier> objects = keys.stream()
                .map(key -> ObjectIdentifier.builder().key(key).build())
                .toList();
        return calls.make(bucket, (s3, as) -> {
            try {
                s3.deleteObjects(request -> request.bucket(bucket.bucket())
                                .delete(delete -> delete.objects(objects).quiet(true))
                                .overrideConfiguration(as.build()))
                        .errors()
                        .forEach(error -> failures.put(error.key(), S3Failures.of(error.code(), error.message())));
                return true;
            } catch (AwsServiceException e) {
                if (S3Failures.isNotImplemented(e)) {
                    return false;
                }
                throw e;
            }
        });
    }
}
