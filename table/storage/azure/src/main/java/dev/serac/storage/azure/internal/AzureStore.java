package dev.serac.storage.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.BinaryData;
import com.azure.storage.blob.models.BlobDownloadHeaders;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobCommitBlockListOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.options.BlockBlobStageBlockOptions;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.remote.ObjectStore;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.core.internal.storage.remote.Upload;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests of Azure's Blob API, which accounts with a hierarchical namespace answer too. */
final class AzureStore implements ObjectStore {
    private static final int MEBIBYTE = 1 << 20;
    private static final int PAGE_SIZE = 1000;

    private final AzureCalls calls = new AzureCalls();

    @Override
    public Advice advice() {
        return new Advice(
                "adls.sas-token.HOST, adls.auth.shared-key.account.key or adls.token, or the Azure sign-in, and what"
                        + " they allow",
                "the account's name and adls.connection-string.HOST");
    }

    @Override
    public String endpoint(Location location, StoreSettings settings) {
        return Account.of(location).endpoint(settings);
    }

    @Override
    public byte[] read(RequestTarget file) {
        return download(file, null, 0);
    }

    @Override
    public byte[] read(RequestTarget file, long offset, int length) {
        return download(file, new BlobRange(offset, (long) length), length);
    }

    @Override
    public Stat stat(RequestTarget file) {
        BlobProperties blob = calls.onBlob(
                file,
                file.key(),
                (client, signed) ->
                        client.getPropertiesWithResponse(null, null, signed).getValue());
        if (isFolder(blob.getMetadata())) {
            throw new StoreFailure(StoreFailure.Kind.NO_FILE, "it is a folder");
        }
        return new Stat(blob.getBlobSize(), blob.getMetadata().get(WRITE_ID));
    }

    /** Blocks that are never committed belong to no blob. Azure has no request to drop them, and does so after a week. */
    @Override
    public void write(Upload upload) {
        int blockSize = upload.settings().number("adls.write.block-size-bytes", 16 * MEBIBYTE, 1, 1024 * MEBIBYTE);
        BlobRequestConditions ifFree = new BlobRequestConditions().setIfNoneMatch(upload.replaces() ? null : "*");
        Map<String, String> metadata = Map.of(WRITE_ID, upload.id());
        if (upload.size() <= blockSize) {
            byte[] bytes = upload.bytes(0, (int) upload.size());
            BlockBlobSimpleUploadOptions whole = new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(bytes))
                    .setContentMd5(Upload.md5(bytes))
                    .setMetadata(metadata)
                    .setRequestConditions(ifFree);
            upload.send(file ->
                    calls.onBlob(file, file.key(), (client, signed) -> client.uploadWithResponse(whole, null, signed)));
            return;
        }
        List<String> blocks = upload.sendParts(blockSize, (file, index, bytes) -> stage(file, upload, index, bytes));
        BlockBlobCommitBlockListOptions commit = new BlockBlobCommitBlockListOptions(blocks)
                .setMetadata(metadata)
                .setRequestConditions(ifFree);
        upload.send(file -> calls.onBlob(
                file, file.key(), (client, signed) -> client.commitBlockListWithResponse(commit, null, signed)));
    }

    /** One at a time, as Azure's batches are closed to the signatures for a folder that catalogs vend. */
    @Override
    public Map<String, StoreFailure> delete(RequestTarget container, List<String> keys) {
        try {
            calls.onBlob(
                    container, keys.get(0), (client, signed) -> client.deleteWithResponse(null, null, null, signed));
            return Map.of();
        } catch (StoreFailure failure) {
            return Map.of(keys.get(0), failure);
        }
    }

    @Override
    public Page list(RequestTarget prefix, boolean deep, @Nullable String page) {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(prefix.key().isEmpty() ? null : prefix.key())
                .setMaxResultsPerPage(PAGE_SIZE)
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        PagedResponse<BlobItem> reply = calls.onContainer(
                prefix,
                container -> (deep
                                ? container.listBlobs(options, page, null).iterableByPage()
                                : container
                                        .listBlobsByHierarchy("/", options, null)
                                        .iterableByPage(page))
                        .iterator()
                        .next());
        String next = reply.getContinuationToken();
        return new Page(
                reply.getValue().stream()
                        .filter(blob -> !isFolder(blob.getMetadata()))
                        .map(blob -> Boolean.TRUE.equals(blob.isPrefix())
                                ? Entry.folder(blob.getName())
                                : new Entry(
                                        blob.getName(),
                                        blob.getProperties().getContentLength(),
                                        blob.getProperties().getLastModified().toInstant()))
                        .toList(),
                next == null || next.isEmpty() ? null : next);
    }

    /** The JDK's client closes its connections when it is collected. */
    @Override
    public void close() {}

    private byte[] download(RequestTarget file, @Nullable BlobRange range, int expected) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(Math.min(expected, 64 * MEBIBYTE));
        DownloadRetryOptions once = new DownloadRetryOptions().setMaxRetryRequests(0);
        BlobDownloadHeaders headers = calls.onBlob(
                file,
                file.key(),
                (client, signed) -> client.downloadStreamWithResponse(bytes, range, once, null, false, null, signed)
                        .getDeserializedHeaders());
        if (headers.getContentLength() != null && headers.getContentLength() != bytes.size()) {
            throw new StoreFailure(StoreFailure.Kind.PASSING, "the reply broke off");
        }
        return bytes.toByteArray();
    }

    /** A blob's block ids must be equally long, and those of two writers must differ. */
    private String stage(RequestTarget file, Upload upload, int index, byte[] bytes) {
        String id = Base64.getEncoder()
                .encodeToString(String.format(Locale.ROOT, "%s-%05d", upload.id(), index)
                        .getBytes(UTF_8));
        BlockBlobStageBlockOptions block =
                new BlockBlobStageBlockOptions(id, BinaryData.fromBytes(bytes)).setContentMd5(Upload.md5(bytes));
        calls.onBlob(file, file.key(), (client, signed) -> client.stageBlockWithResponse(block, null, signed));
        return id;
    }

    private static boolean isFolder(@Nullable Map<String, String> metadata) {
        return metadata != null && "true".equalsIgnoreCase(metadata.get("hdi_isfolder"));
    }
}
