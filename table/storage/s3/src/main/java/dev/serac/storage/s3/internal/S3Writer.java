package dev.serac.storage.s3.internal;

import dev.serac.core.internal.storage.remote.ObjectStore;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.core.internal.storage.remote.Upload;
import dev.serac.error.SeracException;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** Writes a new object, in one request or in parts, on the condition that its key is free. */
final class S3Writer {
    private static final int MEBIBYTE = 1 << 20;
    private static final String CONTENT_TYPE = "application/octet-stream";

    private interface Conditional<T> {
        T send(@Nullable String ifNoneMatch);
    }

    private final S3Calls calls;
    private final Consumer<RequestTarget> stat;
    private final Set<String> endpointsWithoutConditions = ConcurrentHashMap.newKeySet();

    S3Writer(S3Calls calls, Consumer<RequestTarget> stat) {
        this.calls = calls;
        this.stat = stat;
    }

    void write(Upload upload) {
        StoreSettings settings = upload.settings();
        int partSize = settings.number("s3.multipart.part-size-bytes", 16 * MEBIBYTE, 5 * MEBIBYTE, 1024 * MEBIBYTE);
        String threshold = settings.text("s3.multipart.threshold", "1.5");
        if (!threshold.matches("[1-9]\\d*(\\.\\d+)?")) {
            throw StoreSettings.invalid("s3.multipart.threshold", "a number of at least 1");
        }
        if (upload.size() <= Math.min(partSize * Double.parseDouble(threshold), 1024 * MEBIBYTE)) {
            putWhole(upload);
            return;
        }
        String id = upload.send(file -> start(file, upload));
        boolean completed = false;
        try {
            List<CompletedPart> parts =
                    upload.sendParts(partSize, (file, index, bytes) -> putPart(file, id, index + 1, bytes));
            upload.send(file -> complete(file, upload, id, parts));
            completed = true;
        } finally {
            if (!completed) {
                abort(upload, id);
            }
        }
    }

    private void putWhole(Upload upload) {
        byte[] bytes = upload.bytes(0, (int) upload.size());
        String md5 = ObjectOptions.md5(bytes);
        upload.send(file -> calls.make(file, (s3, as) -> {
            new ObjectOptions(file.settings()).addCreation(as);
            return ifFree(
                    file,
                    upload,
                    condition -> s3.putObject(
                            request -> request.bucket(file.bucket())
                                    .key(file.key())
                                    .ifNoneMatch(condition)
                                    .contentMD5(md5)
                                    .metadata(Map.of(ObjectStore.WRITE_ID, upload.id()))
                                    .overrideConfiguration(as.build()),
                            body(bytes)));
        }));
    }

    private String start(RequestTarget file, Upload upload) {
        return calls.make(file, (s3, as) -> {
            new ObjectOptions(file.settings()).addCreation(as);
            return s3.createMultipartUpload(request -> request.bucket(file.bucket())
                            .key(file.key())
                            .contentType(CONTENT_TYPE)
                            .metadata(Map.of(ObjectStore.WRITE_ID, upload.id()))
                            .overrideConfiguration(as.build()))
                    .uploadId();
        });
    }

    private CompletedPart putPart(RequestTarget file, String id, int number, byte[] bytes) {
        String tag = calls.make(file, (s3, as) -> {
            new ObjectOptions(file.settings()).addKey(as);
            return s3.uploadPart(
                            request -> request.bucket(file.bucket())
                                    .key(file.key())
                                    .uploadId(id)
                                    .partNumber(number)
                                    .contentMD5(ObjectOptions.md5(bytes))
                                    .overrideConfiguration(as.build()),
                            body(bytes))
                    .eTag();
        });
        return CompletedPart.builder().partNumber(number).eTag(tag).build();
    }

    private Object complete(RequestTarget file, Upload upload, String id, List<CompletedPart> parts) {
        return calls.make(file, (s3, as) -> {
            new ObjectOptions(file.settings()).addKey(as);
            return ifFree(
                    file,
                    upload,
                    condition -> s3.completeMultipartUpload(request -> request.bucket(file.bucket())
                            .key(file.key())
                            .uploadId(id)
                            .ifNoneMatch(condition)
                            .multipartUpload(all -> all.parts(parts))
                            .overrideConfiguration(as.build())));
        });
    }

    /** Parts that are left are billed, and no listing shows them. So this runs for a cancelled upload too. */
    private void abort(Upload upload, String id) {
        boolean interrupted = Thread.interrupted();
        try {
            upload.send(file -> calls.make(
                    file,
                    (s3, as) -> s3.abortMultipartUpload(request -> request.bucket(file.bucket())
                            .key(file.key())
                            .uploadId(id)
                            .overrideConfiguration(as.build()))));
        } catch (StoreFailure | SeracException alsoFailed) {
            // The failure that led here is the one to report.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** A store that has no conditional writes is asked first. That is not atomic, but the names of new files are unique. */
    private <T> T ifFree(RequestTarget file, Upload upload, Conditional<T> request) {
        if (upload.replaces()) {
            return request.send(null);
        }
        String endpoint = calls.endpoint(file.settings());
        if (!endpointsWithoutConditions.contains(endpoint)) {
            try {
                return request.send("*");
            } catch (AwsServiceException e) {
                if (!S3Failures.isNotImplemented(e)) {
                    throw e;
                }
            }
        }
        try {
            stat.accept(file);
        } catch (StoreFailure failure) {
            if (failure.kind() != StoreFailure.Kind.NO_FILE) {
                throw failure;
            }
            T reply = request.send(null);
            // Only now is it sure that the condition was what the store lacks.
            endpointsWithoutConditions.add(endpoint);
            return reply;
        }
        throw new StoreFailure(StoreFailure.Kind.EXISTS, "it exists");
    }

    private static RequestBody body(byte[] bytes) {
        return RequestBody.fromContentProvider(() -> new ByteArrayInputStream(bytes), bytes.length, CONTENT_TYPE);
    }
}
