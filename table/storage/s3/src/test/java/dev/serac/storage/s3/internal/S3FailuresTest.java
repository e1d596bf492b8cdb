package dev.serac.storage.s3.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreFailure.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

class S3FailuresTest {
    @ParameterizedTest
    @CsvSource({
        "404, NoSuchKey, NO_FILE",
        "404, NoSuchBucket, NO_BUCKET",
        "400, ExpiredToken, DENIED",
        "400, AuthorizationHeaderMalformed, MISDIRECTED",
        "200, InternalError, PASSING",
        "409, ConditionalRequestConflict, PASSING",
        "412, PreconditionFailed, EXISTS",
        "400, Unheard, OTHER",
        "404, , NO_FILE",
        "403, , DENIED",
        "503, , PASSING"
    })
    void theCodeDecidesAndThenTheStatus(int status, String code, Kind kind) {
        StoreFailure failure = S3Failures.of(reply(status, code));
        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure).hasMessageStartingWith("HTTP " + status).hasNoCause();
    }

    @Test
    void aKeyOfABulkDeleteHasOnlyItsCode() {
        assertThat(S3Failures.of("SlowDown", "wait").kind()).isEqualTo(Kind.PASSING);
        assertThat(S3Failures.of("Unheard", "what").kind()).isEqualTo(Kind.OTHER);
    }

    @ParameterizedTest
    @CsvSource({"501, , true", "400, NotImplemented, true", "500, InternalError, false"})
    void aMissingFeatureIsRecognised(int status, String code, boolean missing) {
        assertThat(S3Failures.isNotImplemented(reply(status, code))).isEqualTo(missing);
    }

    private static AwsServiceException reply(int status, String code) {
        return AwsServiceException.builder()
                .statusCode(status)
                .awsErrorDetails(AwsErrorDetails.builder()
                        .errorCode(code)
                        .errorMessage("words")
                        .build())
                .build();
    }
}
