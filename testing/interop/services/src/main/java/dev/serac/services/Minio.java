package dev.serac.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Map;

/** S3, and STS at the same endpoint. */
public final class Minio {
    public static final String ACCESS_KEY = Service.USER;
    public static final String SECRET_KEY = Service.SECRET;
    public static final String REGION = "us-east-1";
    /** The one key of its key management service. */
    public static final String KMS_KEY = "serac-key";

    private static final Service SERVICE = new Service(
            "minio",
            port -> Service.send(HttpRequest.newBuilder(Service.endpoint(port).resolve("/minio/health/cluster"))));

    private Minio() {}

    public static URI endpoint() {
        return SERVICE.endpoint();
    }

    public static Bucket newBucket() {
        String name = Service.newName();
        try {
            Service.send(signedPut(endpoint().resolve("/" + name)));
        } catch (IOException | InterruptedException | NoSuchAlgorithmException e) {
            throw new IllegalStateException("Cannot create a bucket.", e);
        }
        return new Bucket(name, "s3://" + name, endpoint(), Minio::properties);
    }

    private static Map<String, String> properties(URI endpoint) {
        return Map.of(
                "s3.endpoint", endpoint.toString(),
                "s3.path-style-access", "true",
                "s3.access-key-id", ACCESS_KEY,
                "s3.secret-access-key", SECRET_KEY,
                "client.region", REGION);
    }

    /** Signed here, so that this module puts no SDK on its users' class paths. */
    private static HttpRequest.Builder signedPut(URI uri) throws NoSuchAlgorithmException {
        String time = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'").format(ZonedDateTime.now(ZoneOffset.UTC));
        String scope = time.substring(0, 8) + "/" + REGION + "/s3/aws4_request";
        String signed = "host;x-amz-content-sha256;x-amz-date";
        String request = "PUT\n" + uri.getPath() + "\n\nhost:" + uri.getAuthority() + "\nx-amz-content-sha256:"
                + sha256("") + "\nx-amz-date:" + time + "\n\n" + signed + "\n" + sha256("");
        byte[] key = ("AWS4" + SECRET_KEY).getBytes(UTF_8);
        for (String part : scope.split("/")) {
            key = Service.hmac(key, part.getBytes(UTF_8));
        }
        String text = String.join("\n", "AWS4-HMAC-SHA256", time, scope, sha256(request));
        return HttpRequest.newBuilder(uri)
                .PUT(HttpRequest.BodyPublishers.noBody())
                .header("x-amz-date", time)
                .header("x-amz-content-sha256", sha256(""))
                .header(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=" + ACCESS_KEY + "/" + scope + ", SignedHeaders=" + signed
                                + ", Signature=" + HexFormat.of().formatHex(Service.hmac(key, text.getBytes(UTF_8))));
    }

    private static String sha256(String text) throws NoSuchAlgorithmException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    }
}
