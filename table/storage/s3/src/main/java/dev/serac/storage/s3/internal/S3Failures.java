package dev.serac.storage.s3.internal;

import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreFailure.Kind;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** What S3's error codes mean. Their statuses say too little: an expired token is a 400, and an internal error may be a 200. */
final class S3Failures {
    private S3Failures() {}

    static StoreFailure of(AwsServiceException e) {
        AwsErrorDetails details = e.awsErrorDetails();
        String code = details == null ? null : details.errorCode();
        return code == null
                ? StoreFailure.ofReply(null, e.statusCode(), null)
                : StoreFailure.ofReply(kindOf(code), e.statusCode(), code + ": " + details.errorMessage());
    }

    /** For one key of a bulk delete. */
    static StoreFailure of(String code, String message) {
        Kind kind = kindOf(code);
        return new StoreFailure(kind == null ? Kind.OTHER : kind, code + ": " + message);
    }

    /** Some compatible stores lack conditional writes or bulk deletes. */
    static boolean isNotImplemented(AwsServiceException e) {
        return e.statusCode() == 501
                || (e.awsErrorDetails() != null
                        && "NotImplemented".equals(e.awsErrorDetails().errorCode()));
    }

    private static @Nullable Kind kindOf(String code) {
        return switch (code) {
            case "NoSuchKey", "NoSuchUpload" -> Kind.NO_FILE;
            case "NoSuchBucket", "InvalidBucketName" -> Kind.NO_BUCKET;
            case "AccessDenied", "ExpiredToken", "InvalidToken", "InvalidTokenId", "TokenRefreshRequired" ->
                Kind.DENIED;
            case "AuthorizationHeaderMalformed", "IllegalLocationConstraintException", "InvalidRegion" ->
                Kind.MISDIRECTED;
            case "BadDigest",
                    "ConditionalRequestConflict",
                    "IncompleteBody",
                    "InternalError",
                    "OperationAborted",
                    "RequestTimeout",
                    "ServiceUnavailable",
                    "SlowDown",
                    "Throttling",
                    "ThrottlingException" -> Kind.PASSING;
            default -> null;
        };
    }
}
