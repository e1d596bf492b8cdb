package dev.serac.format.internal.manifest;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The fields of manifests and manifest lists, by format version. The writers encode in this order. */
public final class ManifestSchemas {
    private ManifestSchemas() {}

    static List<Field> entry(int version, List<Field> partition) {
        List<Field> fields = new ArrayList<>(List.of(
                required(0, "status", Types.INT),
                optional(1, "snapshot_id", Types.LONG).withRequired(version == 1)));
        if (version > 1) {
            fields.addAll(List.of(
                    optional(3, "sequence_number", Types.LONG), optional(4, "file_sequence_number", Types.LONG)));
        }
        fields.add(required(2, "data_file", new Type.Struct(dataFile(version, partition))));
        return fields;
    }

    public static List<Field> dataFile(int version, List<Field> partition) {
        List<Field> fields = new ArrayList<>();
        if (version > 1) {
            fields.add(required(134, "content", Types.INT));
        }
        fields.addAll(List.of(
                required(100, "file_path", Types.STRING),
                required(101, "file_format", Types.STRING),
                required(102, "partition", new Type.Struct(partition)),
                required(103, "record_count", Types.LONG),
                required(104, "file_size_in_bytes", Types.LONG)));
        if (version == 1) {
            fields.add(required(105, "block_size_in_bytes", Types.LONG));
        }
        fields.addAll(List.of(
                byFieldId(108, "column_sizes", 117, Types.LONG),
                byFieldId(109, "value_counts", 119, Types.LONG),
                byFieldId(110, "null_value_counts", 121, Types.LONG),
                byFieldId(137, "nan_value_counts", 138, Types.LONG),
                byFieldId(125, "lower_bounds", 126, Types.BINARY),
                byFieldId(128, "upper_bounds", 129, Types.BINARY),
                optional(131, "key_metadata", Types.BINARY),
                list(132, "split_offsets", Types.LONG)));
        if (version > 1) {
            fields.add(list(135, "equality_ids", Types.INT));
        }
        fields.add(optional(140, "sort_order_id", Types.INT));
        if (version > 2) {
            fields.add(optional(142, "first_row_id", Types.LONG));
        }
        if (version > 1) {
            fields.add(optional(143, "referenced_data_file", Types.STRING));
        }
        if (version > 2) {
            fields.addAll(List.of(
                    optional(144, "content_offset", Types.LONG), optional(145, "content_size_in_bytes", Types.LONG)));
        }
        return fields;
    }

    static List<Field> manifestFile(int version) {
        List<Field> fields = new ArrayList<>(List.of(
                required(500, "manifest_path", Types.STRING),
                required(501, "manifest_length", Types.LONG),
                required(502, "partition_spec_id", Types.INT)));
        if (version > 1) {
            fields.addAll(List.of(
                    required(517, "content", Types.INT),
                    required(515, "sequence_number", Types.LONG),
                    required(516, "min_sequence_number", Types.LONG)));
        }
        fields.add(required(503, "added_snapshot_id", Types.LONG));
        Stream.of(
                        optional(504, "added_files_count", Types.INT),
                        optional(505, "existing_files_count", Types.INT),
                        optional(506, "deleted_files_count", Types.INT),
                        optional(512, "added_rows_count", Types.LONG),
                        optional(513, "existing_rows_count", Types.LONG),
                        optional(514, "deleted_rows_count", Types.LONG))
                .forEach(count -> fields.add(count.withRequired(version > 1)));
        fields.add(list(
                507,
                "partitions",
                Types.struct(
                        required(509, "contains_null", Types.BOOLEAN),
                        optional(518, "contains_nan", Types.BOOLEAN),
                        optional(510, "lower_bound", Types.BINARY),
                        optional(511, "upper_bound", Types.BINARY))));
        fields.add(optional(519, "key_metadata", Types.BINARY));
        if (version > 2) {
            fields.add(optional(520, "first_row_id", Types.LONG));
        }
        return fields;
    }

    private static Field byFieldId(int id, String name, int keyId, Type value) {
        return optional(
                id, name, new Type.MapOf(required(keyId, "key", Types.INT), required(keyId + 1, "value", value)));
    }

    private static Field list(int id, String name, Type element) {
        return optional(id, name, new Type.ListOf(required(id + 1, "element", element)));
    }

    private static Field required(int id, String name, Type type) {
        return Field.required(name, type).withId(id);
    }

    private static Field optional(int id, String name, Type type) {
        return Field.optional(name, type).withId(id);
    }
}
