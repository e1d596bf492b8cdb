package dev.serac.storage.s3.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.error.InvalidInputException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;

class S3SettingsTest {
    private static final String SSE = "x-amz-server-side-encryption";

    @Test
    void givenKeysAreUsedWithTheirToken() {
        try (S3Credentials credentials = new S3Credentials()) {
            assertThat(credentials.keys(
                            new StoreSettings(Map.of("s3.access-key-id", "id", "s3.secret-access-key", "key"))))
                    .isEqualTo(AwsBasicCredentials.create("id", "key"));
            assertThat(credentials.keys(new StoreSettings(Map.of(
                            "s3.access-key-id", "id", "s3.secret-access-key", "key", "s3.session-token", "token"))))
                    .isEqualTo(AwsSessionCredentials.create("id", "key", "token"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3.access-key-id", "s3.secret-access-key", "s3.session-token"})
    void aPartOfTheKeysIsRefusedAndNotShown(String name) {
        try (S3Credentials credentials = new S3Credentials()) {
            assertThatThrownBy(() -> credentials.keys(new StoreSettings(Map.of(name, "hunter2"))))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("s3.secret-access-key")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void aNewObjectGetsItsOptionsAsHeaders() {
        assertThat(headers(Map.of())).isEmpty();
        assertThat(headers(Map.of(
                        "s3.sse.type",
                        "KMS",
                        "s3.sse.key",
                        "mine",
                        "s3.acl",
                        "private",
                        "s3.write.storage-class",
                        "GLACIER_IR",
                        "s3.write.tags.a",
                        "x&y=z",
                        "s3.write.tags.b",
                        "é")))
                .containsExactlyInAnyOrderEntriesOf(Map.of(
                        SSE,
                        List.of("aws:kms"),
                        SSE + "-aws-kms-key-id",
                        List.of("mine"),
                        "x-amz-acl",
                        List.of("private"),
                        "x-amz-storage-class",
                        List.of("GLACIER_IR"),
                        "x-amz-tagging",
                        List.of("a=x%26y%3Dz&b=%C3%A9")));
    }

    @Test
    void aCustomKeyComesWithItsDigest() {
        String zeros = Base64.getEncoder().encodeToString(new byte[32]);
        assertThat(headers(Map.of("s3.sse.type", "custom", "s3.sse.key", zeros)))
                .containsEntry(SSE + "-customer-key", List.of(zeros))
                .containsEntry(SSE + "-customer-key-MD5", List.of("cLyPS3KoaSFGi/joRB3OUQ=="));
    }

    @ParameterizedTest
    @CsvSource({
        "none, s3.sse.key, s3.sse.type",
        "s3, s3.sse.key, s3.sse.type",
        "custom, s3.sse.key, s3.sse.key",
        "rot13, other, s3.sse.type",
        "none, s3.acl, s3.acl"
    })
    void aWrongOptionIsNamedAndNotShown(String type, String property, String named) {
        assertThatThrownBy(() -> headers(Map.of("s3.sse.type", type, property, "hunter2")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("property " + named)
                .hasMessageNotContaining("hunter2");
    }

    private static Map<String, List<String>> headers(Map<String, String> properties) {
        AwsRequestOverrideConfiguration.Builder request = AwsRequestOverrideConfiguration.builder();
        new ObjectOptions(new StoreSettings(properties)).addCreation(request);
        return request.headers();
    }
}
