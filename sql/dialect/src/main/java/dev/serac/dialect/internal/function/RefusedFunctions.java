package dev.serac.dialect.internal.function;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The functions of Spark that Serac knows and does not have. */
public final class RefusedFunctions {
    /**
     * @param names with blanks between them. A star at the end of one stands for any ending.
     * @param reason follows a function's name in a sentence
     */
    public record Group(String names, String reason) {
        boolean has(String function) {
            return Stream.of(names.split(" "))
                    .anyMatch(name ->
                            name.endsWith("*") ? function.startsWith(name.replace("*", "")) : function.equals(name));
        }
    }

    public static final List<Group> ALL = List.of(
            new Group("hll_* theta_*", "is a sketch. approx_count_distinct estimates a count"),
            new Group(
                    "kll_* histogram_numeric",
                    "is a sketch. percentile and width_bucket describe how numbers are spread"),
            new Group("approx_top_k* count_min_sketch", "is a sketch. GROUP BY with count finds frequent values"),
            new Group("from_xml to_xml schema_of_xml xpath*", "works on XML. regexp_extract takes a part of a text"),
            new Group("from_avro to_avro schema_of_avro from_protobuf to_protobuf", "works on Avro or Protobuf"),
            new Group("reflect try_reflect java_method", "calls Java by reflection"),
            new Group("collate", "changes how text compares. Compare with lower on both sides"),
            new Group("st_srid st_setsrid", "reads or changes the reference system of a shape"),
            new Group(
                    "spark_partition_id monotonically_increasing_id",
                    "depends on Spark's partitions. row_number numbers rows"),
            new Group(
                    "input_file_name input_file_block_start input_file_block_length",
                    "depends on Spark's tasks. The column _file names a row's file"),
            new Group("version", "tells the release of Spark"));

    private RefusedFunctions() {}

    static Optional<String> reasonFor(String function) {
        return ALL.stream()
                .filter(group -> group.has(function))
                .map(Group::reason)
                .findFirst();
    }
}
