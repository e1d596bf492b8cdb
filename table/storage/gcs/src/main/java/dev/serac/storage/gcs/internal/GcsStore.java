package dev.serac.storage.gcs.internal;

import com.google.cloud.ReadChannel;
import com.google.cloud.WriteChannel;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.Storage.BlobGetOption;
import com.google.cloud.storage.Storage.BlobListOption;
import com.google.cloud.storage.Storage.BlobSourceOption;
import com.google.cloud.storage.Storage.BlobTargetOption;
import com.google.cloud.storage.Storage.BlobWriteOption;
import com.google.cloud.storage.StorageOptions;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.remote.ObjectStore;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.core.internal.storage.remote.Upload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests of Google Cloud Storage. */
public final class GcsStore implements ObjectStore {
    private static final int MEBIBYTE = 1 << 20;
    private static final String PAYER = "gcs.user-project";
    private static final String KEY = "gcs.encryption-key";

    private final GcsCalls calls;

    GcsStore() {
        this(StorageOptions::http);
    }

    /** @param options what each client is built from */
    public GcsStore(Supplier<StorageOptions.Builder> options) {
        calls = new GcsCalls(options);
    }

    @Override
    public Advice advice() {
        return new Advice(
                "gcs.oauth2.token or the Application Default Credentials, and what they allow", "gcs.service.host");
    }

    @Override
    public String endpoint(Location location, StoreSettings settings) {
        return GcsCalls.endpoint(settings);
    }

    @Override
    public byte[] read(RequestTarget file) {
        return calls.make(file, client -> client.readAllBytes(idOf(file), readOptions(file)));
    }

    @Override
    public byte[] read(RequestTarget file, long offset, int length) {
        return calls.make(file, client -> {
            try (ReadChannel channel = client.reader(idOf(file), readOptions(file))) {
                channel.setChunkSize(0);
                channel.seek(offset);
                channel.limit(offset + length);
                ByteBuffer bytes = ByteBuffer.allocate(length);
                while (bytes.hasRemaining()) {
                    if (channel.read(bytes) < 0) {
                        return Arrays.copyOf(bytes.array(), bytes.position());
                    }
                }
                return bytes.array();
            }
        });
    }

    @Override
    public Stat stat(RequestTarget file) {
        BlobGetOption[] options =
                option(file, PAYER, BlobGetOption::userProject).toArray(BlobGetOption[]::new);
        Blob blob = calls.make(file, client -> client.get(idOf(file), options));
        if (blob == null) {
            // The SDK says no more for a missing bucket, which a read names.
            read(file, 0, 1);
            throw new StoreFailure(StoreFailure.Kind.NO_FILE, "HTTP 404");
        }
        return new Stat(
                blob.getSize(),
                blob.getMetadata() == null ? null : blob.getMetadata().get(WRITE_ID));
    }

    @Override
    public void write(Upload upload) {
        int chunkSize =
                upload.settings().number("gcs.channel.write.chunk-size-bytes", 16 * MEBIBYTE, 1, 1024 * MEBIBYTE);
        upload.send(file -> calls.make(file, client -> {
            BlobInfo blob = BlobInfo.newBuilder(idOf(file))
                    .setContentType("application/octet-stream")
                    .setMetadata(Map.of(WRITE_ID, upload.id()))
                    .build();
            if (upload.size() <= chunkSize) {
                client.create(blob, upload.bytes(0, (int) upload.size()), createOptions(file, upload));
            } else {
                writeInChunks(client, blob, file, upload, chunkSize);
            }
            return blob;
        }));
    }

    /** One at a time: the calls of a batch count and fail singly all the same. */
    @Override
    public Map<String, StoreFailure> delete(RequestTarget bucket, List<String> keys) {
        BlobSourceOption[] options =
                option(bucket, PAYER, BlobSourceOption::userProject).toArray(BlobSourceOption[]::new);
        try {
            calls.make(bucket, client -> client.delete(BlobId.of(bucket.bucket(), keys.get(0)), options));
            return Map.of();
        } catch (StoreFailure failure) {
            return Map.of(keys.get(0), failure);
        }
    }

    @Override
    public Page list(RequestTarget prefix, boolean deep, @Nullable String page) {
        BlobListOption[] options = all(
                        Stream.of(BlobListOption.prefix(prefix.key())),
                        Stream.ofNullable(page).map(BlobListOption::pageToken),
                        Stream.ofNullable(deep ? null : BlobListOption.currentDirectory()),
                        option(prefix, PAYER, BlobListOption::userProject))
                .toArray(BlobListOption[]::new);
        var reply = calls.make(prefix, client -> client.list(prefix.bucket(), options));
        List<Entry> entries = new ArrayList<>();
        for (Blob blob : reply.getValues()) {
            entries.add(
                    !deep && blob.isDirectory()
                            ? Entry.folder(blob.getName())
                            : new Entry(
                                    blob.getName(),
                                    blob.getSize(),
                                    blob.getUpdateTimeOffsetDateTime().toInstant()));
        }
        return new Page(entries, reply.hasNextPage() ? reply.getNextPageToken() : null);
    }

    /** The connections are the JDK's. */
    @Override
    public void close() {}

    /** Closing is what makes the object, so a failed upload is left open: it would else be stored, cut short. */
    private static void writeInChunks(Storage client, BlobInfo blob, RequestTarget file, Upload upload, int chunkSize)
            throws IOException {
        WriteChannel channel = client.writer(blob, writeOptions(file, upload));
        channel.setChunkSize(chunkSize);
        for (long offset = 0; offset < upload.size(); offset += chunkSize) {
            ByteBuffer chunk = ByteBuffer.wrap(upload.bytes(offset, (int) Math.min(chunkSize, upload.size() - offset)));
            while (chunk.hasRemaining()) {
                channel.write(chunk);
            }
        }
        channel.close();
    }

    private static BlobSourceOption[] readOptions(RequestTarget file) {
        String key = file.settings().text("gcs.decryption-key") == null ? KEY : "gcs.decryption-key";
        return all(
                        option(file, key, BlobSourceOption::decryptionKey),
                        option(file, PAYER, BlobSourceOption::userProject))
                .toArray(BlobSourceOption[]::new);
    }

    private static BlobTargetOption[] createOptions(RequestTarget file, Upload upload) {
        return all(
                        Stream.ofNullable(upload.replaces() ? null : BlobTargetOption.doesNotExist()),
                        Stream.of(BlobTargetOption.disableGzipContent()),
                        option(file, KEY, BlobTargetOption::encryptionKey),
                        option(file, "gcs.kms-key-name", BlobTargetOption::kmsKeyName),
                        option(file, PAYER, BlobTargetOption::userProject))
                .toArray(BlobTargetOption[]::new);
    }

    private static BlobWriteOption[] writeOptions(RequestTarget file, Upload upload) {
        return all(
                        Stream.ofNullable(upload.replaces() ? null : BlobWriteOption.doesNotExist()),
                        option(file, KEY, BlobWriteOption::encryptionKey),
                        option(file, "gcs.kms-key-name", BlobWriteOption::kmsKeyName),
                        option(file, PAYER, BlobWriteOption::userProject))
                .toArray(BlobWriteOption[]::new);
    }

    private static <T> Stream<T> option(RequestTarget target, String property, Function<String, T> make) {
        return Stream.ofNullable(target.settings().text(property)).map(make);
    }

    @SafeVarargs
    private static <T> Stream<T> all(Stream<T>... options) {
        return Stream.of(options).flatMap(some -> some);
    }

    private static BlobId idOf(RequestTarget file) {
        return BlobId.of(file.bucket(), file.key());
    }
}
