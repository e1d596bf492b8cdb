package dev.serac.server.internal.credentials;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.server.internal.confine.CanonicalPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The IAM policy that narrows a role to one table.
 *
 * @param partition of Amazon's, such as {@code aws-cn}
 * @param withKms whether the store has Amazon's key service
 */
record SessionPolicy(String partition, boolean withKms) {
    /** What STS takes. */
    static final int LONGEST = 2048;

    private static final List<String> READING = List.of("s3:GetObject");
    private static final List<String> WRITING = List.of(
            "s3:GetObject",
            "s3:PutObject",
            "s3:DeleteObject",
            "s3:AbortMultipartUpload",
            "s3:ListMultipartUploadParts");

    /** @param enclaves other tables' folders inside the table's */
    String text(List<CanonicalPath> folders, List<CanonicalPath> enclaves, boolean writable) {
        List<CanonicalPath> outermost = folders.stream()
                .filter(folder -> folders.stream().noneMatch(other -> !other.equals(folder) && other.covers(folder)))
                .toList();
        List<Object> statements = new ArrayList<>();
        statements.add(statement("Allow", writable ? WRITING : READING, objectsIn(outermost)));
        Map<String, List<String>> prefixes = new TreeMap<>();
        outermost.forEach(folder -> prefixes.computeIfAbsent(arn(folder), bucket -> new ArrayList<>())
                .add(keysIn(folder)));
        prefixes.forEach((bucket, keys) -> statements.add(
                where(statement("Allow", List.of("s3:ListBucket"), List.of(bucket)), "s3:prefix", keys)));
        if (writable) {
            // Only the server writes these. A forged one could claim other folders.
            statements.add(statement(
                    "Deny",
                    List.of("s3:PutObject"),
                    prefixes.keySet().stream()
                            .flatMap(bucket -> Stream.of(bucket + "/*.metadata.json", bucket + "/*.metadata.json.gz"))
                            .toList()));
        }
        if (!enclaves.isEmpty()) {
            statements.add(statement("Deny", WRITING, objectsIn(enclaves)));
        }
        if (withKms) {
            statements.add(where(
                    statement(
                            "Allow",
                            writable ? List.of("kms:Decrypt", "kms:GenerateDataKey") : List.of("kms:Decrypt"),
                            List.of("*")),
                    "kms:ViaService",
                    List.of("s3.*")));
        }
        return ascii(Json.write(Json.object("Version", "2012-10-17", "Statement", statements)));
    }

    private List<String> objectsIn(List<CanonicalPath> folders) {
        return folders.stream()
                .map(folder -> arn(folder) + "/" + keysIn(folder))
                .toList();
    }

    private String arn(CanonicalPath folder) {
        return "arn:" + partition + ":s3:::" + literal(folder.store().substring("s3://".length()));
    }

    private static String keysIn(CanonicalPath folder) {
        return literal(folder.path() + "/").substring(1) + "*";
    }

    /** A policy reads these as wildcards and variables. MinIO does not know the escapes, and then grants nothing. */
    private static String literal(String text) {
        return text.replaceAll("[*?]|\\$(?=\\{)", "\\${$0}");
    }

    private static Object statement(String effect, List<String> actions, List<String> resources) {
        return Json.object("Effect", effect, "Action", actions, "Resource", resources);
    }

    private static Object where(Object statement, String key, List<String> patterns) {
        return JsonObject.of(statement, "A policy").with("Condition", Map.of("StringLike", Map.of(key, patterns)));
    }

    /** STS takes no character beyond U+00FF. */
    private static String ascii(String json) {
        StringBuilder text = new StringBuilder();
        json.chars().forEach(unit -> text.append(unit < 127 ? String.valueOf((char) unit) : "\\u%04x".formatted(unit)));
        return text.toString();
    }
}
