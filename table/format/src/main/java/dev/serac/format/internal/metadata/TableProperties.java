package dev.serac.format.internal.metadata;

import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metrics.MetricsMode;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.value.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The table properties that Serac honours, under Apache Iceberg's names and with its defaults. */
public final class TableProperties {
    private static final List<Property<?>> KNOWN = new ArrayList<>();
    private static final long MB = 1024 * 1024;
    private static final String[] FORMATS = {"parquet", "orc", "avro"};

    /** Not stored as a property: it creates or upgrades the table in that version. */
    public static final Property<Integer> FORMAT_VERSION = known(Property.count("format-version", 2, 1));

    public static final Property<String> COMMENT = known(Property.text("comment"));
    public static final Property<String> NAME_MAPPING = known(new Property<>(
            "schema.name-mapping.default", "[]", "a name mapping in JSON", TableProperties::validMapping));

    public static final Property<String> WRITE_FORMAT = known(Property.choice("write.format.default", FORMATS));
    public static final Property<String> DELETE_FORMAT = known(Property.choice("write.delete.format.default", FORMATS));
    public static final Property<Long> TARGET_FILE_SIZE =
            known(Property.number("write.target-file-size-bytes", 512 * MB, 1));
    public static final Property<Long> DELETE_TARGET_FILE_SIZE =
            known(Property.number("write.delete.target-file-size-bytes", 64 * MB, 1));
    public static final Property<String> DISTRIBUTION_MODE =
            known(Property.choice("write.distribution-mode", "hash", "none", "range"));
    public static final Property<Long> PARQUET_ROW_GROUP_SIZE =
            known(Property.number("write.parquet.row-group-size-bytes", 128 * MB, 1));
    public static final Property<String> PARQUET_CODEC = known(Property.choice(
            "write.parquet.compression-codec", "zstd", "gzip", "snappy", "lz4", "lz4_raw", "brotli", "uncompressed"));
    public static final Property<Integer> PARQUET_LEVEL =
            known(Property.count("write.parquet.compression-level", 1, -131072));
    public static final Property<String> PARQUET_PAGE_VERSION =
            known(Property.choice("write.parquet.page-version", "v1", "v2"));
    public static final Property<Boolean> PARQUET_BLOOM_FILTER =
            known(Property.flag("write.parquet.bloom-filter-enabled.column.", false));
    public static final Property<Double> PARQUET_BLOOM_FPP =
            known(Property.share("write.parquet.bloom-filter-fpp.column.", 0.01));
    public static final Property<Integer> PARQUET_BLOOM_MAX_BYTES =
            known(Property.count("write.parquet.bloom-filter-max-bytes", (int) MB, 32));
    public static final Property<Boolean> SHRED_VARIANTS = known(Property.flag("write.parquet.shred-variants", false));
    public static final Property<String> AVRO_CODEC =
            known(Property.choice("write.avro.compression-codec", "gzip", "zstd", "snappy", "uncompressed"));
    public static final Property<Integer> AVRO_LEVEL = known(Property.count("write.avro.compression-level", 1, 1));
    public static final Property<String> ORC_CODEC =
            known(Property.choice("write.orc.compression-codec", "zlib", "zstd", "lz4", "lzo", "snappy", "none"));
    public static final Property<Long> ORC_STRIPE_SIZE =
            known(Property.number("write.orc.stripe-size-bytes", 64 * MB, 1));
    public static final Property<String> ORC_BLOOM_COLUMNS = known(Property.text("write.orc.bloom.filter.columns"));
    public static final Property<Double> ORC_BLOOM_FPP = known(Property.share("write.orc.bloom.filter.fpp", 0.05));

    public static final Property<MetricsMode> METRICS_DEFAULT = known(metricsMode("write.metadata.metrics.default"));
    public static final Property<MetricsMode> METRICS_COLUMN = known(metricsMode("write.metadata.metrics.column."));
    public static final Property<Integer> METRICS_MAX_COLUMNS =
            known(Property.count("write.metadata.metrics.max-inferred-column-defaults", 100, 0));

    public static final Property<String> DATA_PATH = known(Property.text("write.data.path"));
    public static final Property<String> METADATA_PATH = known(Property.text("write.metadata.path"));
    public static final Property<Boolean> OBJECT_STORAGE = known(Property.flag("write.object-storage.enabled", false));
    public static final Property<Boolean> PARTITIONED_PATHS =
            known(Property.flag("write.object-storage.partitioned-paths", true));
    public static final Property<String> METADATA_CODEC =
            known(Property.choice("write.metadata.compression-codec", "none", "gzip"));
    public static final Property<Boolean> DELETE_OLD_METADATA =
            known(Property.flag("write.metadata.delete-after-commit.enabled", false));
    public static final Property<Integer> PREVIOUS_VERSIONS_MAX =
            known(Property.count("write.metadata.previous-versions-max", 100, 0));
    public static final Property<Boolean> WAP_ENABLED = known(Property.flag("write.wap.enabled", false));

    public static final Property<String> DELETE_MODE = writeMode("delete");
    public static final Property<String> UPDATE_MODE = writeMode("update");
    public static final Property<String> MERGE_MODE = writeMode("merge");
    public static final Property<String> DELETE_ISOLATION = isolation("delete");
    public static final Property<String> UPDATE_ISOLATION = isolation("update");
    public static final Property<String> MERGE_ISOLATION = isolation("merge");
    public static final Property<String> DELETE_GRANULARITY =
            known(Property.choice("write.delete.granularity", "file", "partition"));

    /** Unlimited unless set, so that busy writers all succeed. */
    public static final Property<Integer> COMMIT_RETRIES =
            known(Property.count("commit.retry.num-retries", Integer.MAX_VALUE, 0));

    public static final Property<Long> COMMIT_MIN_WAIT = known(Property.number("commit.retry.min-wait-ms", 100, 0));
    public static final Property<Long> COMMIT_MAX_WAIT = known(Property.number("commit.retry.max-wait-ms", 60_000, 0));
    public static final Property<Long> COMMIT_TIMEOUT =
            known(Property.number("commit.retry.total-timeout-ms", 1_800_000, 0));
    public static final Property<Integer> STATUS_CHECKS =
            known(Property.count("commit.status-check.num-retries", 3, 0));
    public static final Property<Long> STATUS_CHECK_WAIT =
            known(Property.number("commit.status-check.min-wait-ms", 1000, 0));
    public static final Property<Long> MANIFEST_TARGET_SIZE =
            known(Property.number("commit.manifest.target-size-bytes", 8 * MB, 1));
    public static final Property<Integer> MANIFEST_MIN_MERGE =
            known(Property.count("commit.manifest.min-count-to-merge", 100, 0));
    public static final Property<Boolean> MANIFEST_MERGE = known(Property.flag("commit.manifest-merge.enabled", true));
    public static final Property<Boolean> REBASE_APPENDS = known(Property.flag("serac.commit.rebase-appends", false));

    public static final Property<Long> MAX_SNAPSHOT_AGE = known(Property.number(
            "history.expire.max-snapshot-age-ms", Duration.ofDays(5).toMillis(), 0));
    public static final Property<Integer> MIN_SNAPSHOTS =
            known(Property.count("history.expire.min-snapshots-to-keep", 1, 1));
    public static final Property<Long> MAX_REF_AGE =
            known(Property.number("history.expire.max-ref-age-ms", Long.MAX_VALUE, 1));
    public static final Property<Boolean> GC_ENABLED = known(Property.flag("gc.enabled", true));

    public static final Property<Boolean> MAINTAIN = known(Property.flag("serac.maintain.enabled", true));
    public static final Property<Double> MAINTAIN_SMALL_RATIO =
            known(Property.share("serac.maintain.small-file-ratio", 0.75));
    public static final Property<Integer> MAINTAIN_SMALL_FILES =
            known(Property.count("serac.maintain.min-small-files", 5, 2));
    public static final Property<Double> MAINTAIN_DELETED_RATIO =
            known(Property.share("serac.maintain.min-deleted-ratio", 0.1));
    public static final Property<Integer> MAINTAIN_OVERLAP = known(Property.count("serac.maintain.max-overlap", 4, 1));
    public static final Property<Integer> MAINTAIN_EQUALITY_FILES =
            known(Property.count("serac.maintain.min-equality-delete-files", 1, 1));
    public static final Property<Integer> MAINTAIN_POSITION_FILES =
            known(Property.count("serac.maintain.min-position-delete-files", 5, 2));
    public static final Property<Integer> MAINTAIN_SMALL_MANIFESTS =
            known(Property.count("serac.maintain.min-small-manifests", 10, 2));

    private TableProperties() {}

    public static List<Property<?>> all() {
        return List.copyOf(KNOWN);
    }

    /** Refuses an invalid value for a known property. Other properties belong to other engines, and pass. */
    public static void check(Map<String, String> properties) {
        properties.forEach((name, value) -> {
            if (name.startsWith("encryption.") || name.equals("write.location-provider.impl")) {
                throw new UnsupportedFeatureException("Serac does not support the table property '" + name + "'.");
            }
            List<String> names = KNOWN.stream().map(Property::name).toList();
            if (name.startsWith("serac.maintain.") && !names.contains(name)) {
                throw new InvalidInputException(
                        "There is no table property '" + name + "'." + Names.suggestion(name, names));
            }
            for (Property<?> property : KNOWN) {
                if (property.name().endsWith(".") ? name.startsWith(property.name()) : name.equals(property.name())) {
                    property.forColumn(name.substring(property.name().length())).parse(value);
                }
            }
        });
    }

    /** The families of properties whose names end in a column's. */
    public static List<Property<?>> perColumn() {
        return KNOWN.stream().filter(property -> property.name().endsWith(".")).toList();
    }

    private static <T> Property<T> known(Property<T> property) {
        KNOWN.add(property);
        return property;
    }

    private static Property<String> writeMode(String command) {
        return known(Property.choice("write." + command + ".mode", "copy-on-write", "merge-on-read"));
    }

    private static Property<String> isolation(String command) {
        return known(Property.choice("write." + command + ".isolation-level", "serializable", "snapshot"));
    }

    private static Property<MetricsMode> metricsMode(String name) {
        return new Property<>(name, MetricsMode.DEFAULT, "none, counts, truncate(n) or full", MetricsMode::parse);
    }

    private static String validMapping(String json) {
        try {
            NameMapping.parse(json);
            return json;
        } catch (DamagedFileException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
