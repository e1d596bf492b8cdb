package dev.serac.interop.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.serac.services.Minio;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The server's side of AWS's Signature Version 4, without the SDK that the client uses. */
final class SignatureV4 {
    private SignatureV4() {}

    static boolean isRight(Front.Call call, String secret, String region, String service)
            throws GeneralSecurityException {
        String authorization = call.header("Authorization");
        Map<String, String> headers = new TreeMap<>();
        Stream.of(authorization.replaceFirst(".*SignedHeaders=([^,]*),.*", "$1").split(";"))
                .forEach(name -> headers.put(name, call.header(name)));
        String[] target = (call.target() + "?").split("\\?", -1);
        // Every service but S3 has the path encoded a second time.
        String request = canonical(call.method(), target[0].replace("%", "%25"), target[1], headers, hash(call.body()));
        return headers.containsKey("host")
                && authorization.endsWith(
                        "Signature=" + signature(request, call.header("X-Amz-Date"), secret, region, service));
    }

    /** The headers that sign a request to MinIO, as a catalog would give them. */
    static Map<String, List<String>> signForMinio(String method, URI uri) throws GeneralSecurityException {
        String time = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'").format(OffsetDateTime.now(ZoneOffset.UTC));
        Map<String, String> headers = new TreeMap<>(
                Map.of("host", uri.getAuthority(), "x-amz-content-sha256", "UNSIGNED-PAYLOAD", "x-amz-date", time));
        String request = canonical(
                method, uri.getRawPath(), Objects.toString(uri.getRawQuery(), ""), headers, "UNSIGNED-PAYLOAD");
        return Map.of(
                "X-Amz-Date", List.of(time),
                "x-amz-content-sha256", List.of("UNSIGNED-PAYLOAD"),
                "Authorization",
                        List.of("AWS4-HMAC-SHA256 Credential=" + Minio.ACCESS_KEY + "/"
                                + scope(time, Minio.REGION, "s3")
                                + ", SignedHeaders=" + String.join(";", headers.keySet())
                                + ", Signature=" + signature(request, time, Minio.SECRET_KEY, Minio.REGION, "s3")));
    }

    private static String canonical(
            String method, String path, String query, Map<String, String> headers, String payload) {
        return String.join(
                "\n",
                method,
                path,
                Stream.of(query.split("&"))
                        .map(pair -> pair.isEmpty() || pair.contains("=") ? pair : pair + "=")
                        .sorted()
                        .collect(joining("&")),
                headers.keySet().stream()
                        .map(name -> name + ":" + headers.get(name) + "\n")
                        .collect(joining()),
                String.join(";", headers.keySet()),
                payload);
    }

    private static String signature(String request, String time, String secret, String region, String service)
            throws GeneralSecurityException {
        String scope = scope(time, region, service);
        byte[] key = ("AWS4" + secret).getBytes(UTF_8);
        for (String part : scope.split("/")) {
            key = mac(key, part);
        }
        return HexFormat.of().formatHex(mac(key, String.join("\n", "AWS4-HMAC-SHA256", time, scope, hash(request))));
    }

    private static String scope(String time, String region, String service) {
        return String.join("/", time.substring(0, 8), region, service, "aws4_request");
    }

    private static String hash(String text) throws GeneralSecurityException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    }

    private static byte[] mac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(text.getBytes(UTF_8));
    }
}
