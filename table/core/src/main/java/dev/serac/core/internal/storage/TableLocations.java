package dev.serac.core.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Property;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.Murmur3;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Where a table's new files go. */
public record TableLocations(TableMetadata table) {
    public String dataFolder() {
        return folder(TableProperties.DATA_PATH, "data");
    }

    public String metadataFolder() {
        return folder(TableProperties.METADATA_PATH, "metadata");
    }

    public String metadataFile(String name) {
        return Location.child(metadataFolder(), name);
    }

    /** @param partition null for a file that belongs to several */
    public String dataFile(@Nullable Partition partition, String name) {
        String folders = partition == null || table.spec(partition.specId()).isUnpartitioned()
                ? ""
                : table.layout(partition.specId()).path(partition) + "/";
        if (!table.get(TableProperties.OBJECT_STORAGE)) {
            return Location.child(dataFolder(), folders + name);
        }
        // Object stores spread load by prefix, so a hash of the name comes first.
        String bits = Integer.toBinaryString(Murmur3.hash((folders + name).getBytes(UTF_8)) | Integer.MIN_VALUE)
                .substring(12);
        String hash =
                String.join("/", bits.substring(0, 4), bits.substring(4, 8), bits.substring(8, 12), bits.substring(12));
        return Location.child(
                dataFolder(),
                table.get(TableProperties.PARTITIONED_PATHS)
                        ? hash + "/" + owner() + folders + name
                        : hash + "-" + name);
    }

    /** The next metadata file, numbered after the one that it follows. */
    public String nextVersionFile(@Nullable String previous, UUID id) {
        return metadataFile(versionName(
                previous, id, table.get(TableProperties.METADATA_CODEC).equals("gzip")));
    }

    public static String versionName(@Nullable String previous, UUID id, boolean gzip) {
        String name = previous == null ? "" : Location.fileName(previous);
        int start = name.startsWith("v") ? 1 : 0;
        int end = start;
        while (end < name.length() && end < 9 && Character.isDigit(name.charAt(end))) {
            end++;
        }
        String version = String.valueOf(end == start ? 0 : Integer.parseInt(name.substring(start, end)) + 1);
        return "0".repeat(Math.max(0, 5 - version.length())) + version + "-" + id + (gzip ? ".gz" : "")
                + ".metadata.json";
    }

    /** The folder of a new table, which no other table has had. */
    public static String folderName(String table, UUID id) {
        return folderName(table) + "-" + id.toString().replace("-", "").substring(0, 12);
    }

    /** Whether a folder has the name that {@link #folderName(String, UUID)} gave it for this table. */
    public static boolean isMadeFor(@Nullable String uuid, String folder) {
        return uuid != null
                && uuid.length() > 13
                && folder.endsWith("-" + uuid.substring(0, 13).replace("-", ""));
    }

    /** A name is any text, and must not steer the path. */
    public static String folderName(String name) {
        StringBuilder safe = new StringBuilder();
        name.codePoints()
                .limit(64)
                .forEach(point -> safe.append(
                        point < 128 && (Character.isLetterOrDigit(point) || point == '-') ? (char) point : '_'));
        return safe.toString();
    }

    /** In a data folder that tables may share, the last two folders of the table's location say whose a file is. */
    private String owner() {
        if (Location.parse(dataFolder()).isUnder(Location.parse(table.location()))) {
            return "";
        }
        List<String> folders = Arrays.stream(
                        Location.parse(table.location()).path().split("/"))
                .filter(name -> !name.isEmpty())
                .toList();
        return folders.stream()
                .skip(Math.max(0, folders.size() - 2))
                .map(name -> name + "/")
                .collect(joining());
    }

    /** The folder that a path property names, which may be relative to the table's location. */
    public static String resolve(String tableLocation, String path) {
        return Location.parse(path).path().startsWith("/") || path.contains("://")
                ? path
                : Location.child(tableLocation, path);
    }

    private String folder(Property<String> property, String standard) {
        String path = table.get(property);
        return resolve(table.location(), path.isEmpty() ? standard : path);
    }
}
