package dev.serac.storage.s3.internal;

import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.core.internal.storage.remote.Upload;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.s3.model.ObjectCannedACL;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Encryption, ACL, storage class and tags. They are set as headers, which are the same in every kind of request. */
record ObjectOptions(StoreSettings settings) {
    private static final String ENCRYPTION = "x-amz-server-side-encryption";

    /** For each request that touches an object's bytes. */
    void addKey(AwsRequestOverrideConfiguration.Builder request) {
        if (!encryption().equals("custom")) {
            return;
        }
        String key = settings.text("s3.sse.key", "");
        if (!key.matches("[A-Za-z0-9+/]{43}=?")) {
            throw StoreSettings.invalid("s3.sse.key", "a key of 256 bits in base 64, since s3.sse.type is custom");
        }
        request.putHeader(ENCRYPTION + "-customer-algorithm", "AES256")
                .putHeader(ENCRYPTION + "-customer-key", key)
                .putHeader(
                        ENCRYPTION + "-customer-key-MD5",
                        settings.text("s3.sse.md5", md5(Base64.getDecoder().decode(key))));
    }

    /** For the request that starts a new object. */
    void addCreation(AwsRequestOverrideConfiguration.Builder request) {
        addKey(request);
        switch (encryption()) {
            case "none", "custom" -> {}
            case "s3" -> request.putHeader(ENCRYPTION, "AES256");
            case "kms", "dsse-kms" -> {
                request.putHeader(ENCRYPTION, encryption().equals("kms") ? "aws:kms" : "aws:kms:dsse");
                add(request, ENCRYPTION + "-aws-kms-key-id", settings.text("s3.sse.key"));
            }
            default -> throw StoreSettings.invalid("s3.sse.type", "none, s3, kms, dsse-kms or custom");
        }
        String acl = settings.text("s3.acl");
        if (ObjectCannedACL.fromValue(acl) == ObjectCannedACL.UNKNOWN_TO_SDK_VERSION) {
            throw StoreSettings.invalid("s3.acl", "one of " + ObjectCannedACL.knownValues());
        }
        add(request, "x-amz-acl", acl);
        add(request, "x-amz-storage-class", settings.text("s3.write.storage-class"));
        Map<String, String> tags = settings.under("s3.write.tags.");
        add(
                request,
                "x-amz-tagging",
                tags.entrySet().stream()
                        .map(tag -> SdkHttpUtils.urlEncode(tag.getKey()) + "=" + SdkHttpUtils.urlEncode(tag.getValue()))
                        .reduce((first, second) -> first + "&" + second)
                        .orElse(null));
    }

    static String md5(byte[] bytes) {
        return Base64.getEncoder().encodeToString(Upload.md5(bytes));
    }

    private String encryption() {
        String type = settings.text("s3.sse.type", "none").toLowerCase(Locale.ROOT);
        if (settings.text("s3.sse.key") != null && (type.equals("none") || type.equals("s3"))) {
            throw StoreSettings.invalid("s3.sse.type", "kms, dsse-kms or custom, since s3.sse.key is set");
        }
        return type;
    }

    private static void add(AwsRequestOverrideConfiguration.Builder request, String header, @Nullable String value) {
        if (value != null) {
            request.putHeader(header, value);
        }
    }
}
