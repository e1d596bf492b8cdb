package dev.serac.core.internal.evolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.commit.OnCommitBench;
import dev.serac.core.internal.scan.Scan;
import dev.serac.data.Filter;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.FilterBinding;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EvolutionRuleTest extends OnCommitBench {
    private static final Term PART = Term.identity("part");

    private void assertRefused(SchemaChanges.Edit edit, String words) {
        assertThatThrownBy(() -> bench.edit(edit))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(words);
    }

    private TableMetadata partition(Consumer<SpecEditor> edit) {
        return bench.apply(LayoutChanges.partitioning(edit));
    }

    private static List<String> fields(TableMetadata table) {
        return table.spec().fields().stream()
                .map(field -> field.id() + " " + field.name() + " " + field.transform())
                .toList();
    }

    private List<String> where(Filter filter) {
        return bench.paths(Scan.of(bench.table())
                .where(FilterBinding.bind(filter, bench.table().schema())));
    }

    @Test
    void aDroppedColumnsIdIsNeverUsedAgain() {
        bench.create(2);
        bench.edit(schema -> schema.add(
                null,
                Field.optional(
                        "s",
                        Types.list(Types.struct(Field.optional("a", Types.INT), Field.optional("c", Types.INT))))));
        assertThat(bench.table().schema().field("s.element.c").orElseThrow().id())
                .isEqualTo(7);
        bench.edit(schema -> {
            schema.drop("s.element.c");
            schema.drop("name");
        });
        Schema after = bench.edit(schema -> {
                    schema.add("s", Field.optional("c", Types.INT));
                    schema.add(null, Field.optional("name", Types.STRING));
                })
                .schema();
        assertThat(after.field("s.element.c").orElseThrow().id()).isEqualTo(8);
        assertThat(after.field("name").orElseThrow().id()).isEqualTo(9);
    }

    @Test
    void whatTheSpecForbidsIsRefusedWithItsRule() {
        bench.create(2);
        bench.append(bench.data(1));
        bench.edit(schema -> {
            schema.add(null, Field.optional("day", Types.DATE));
            schema.add(null, Field.optional("price", Types.decimal(9, 2)));
            schema.add(null, Field.optional("m", Types.map(Types.INT, Types.INT)));
            schema.setIdentifiers(List.of("id"));
        });
        assertRefused(schema -> schema.setType("id", Types.INT), "cannot change from long to int");
        assertRefused(schema -> schema.setType("price", Types.decimal(12, 3)), "same scale");
        assertRefused(schema -> schema.setType("day", Types.TIMESTAMP), "version 3");
        assertRefused(schema -> schema.setType("m.key", Types.LONG), "map keys");
        assertRefused(schema -> schema.add(null, Field.required("n", Types.INT)), "without a default");
        assertRefused(schema -> schema.add(null, Field.optional("n", Types.INT).withDefault(1)), "version 3");
        assertRefused(schema -> schema.add(null, Field.optional("v", Types.VARIANT)), "version 3");
        assertRefused(schema -> schema.rename("name", "ID"), "already");
        assertRefused(schema -> schema.setRequired("name", true), "may hold nulls");
        assertRefused(schema -> schema.setRequired("id", false), "NOT NULL");
        assertRefused(schema -> schema.drop("id"), "identifier");
        assertRefused(schema -> schema.drop("part"), "partition field 'part'");
        assertThatThrownBy(() -> bench.set("format-version", "1")).hasMessageContaining("cannot go down");
        assertThatThrownBy(() -> bench.set("write.delete.mode", "fast")).hasMessageContaining("copy-on-write");
    }

    @Test
    void aDateBecomesATimestampOnlyWherePartitionsStay() {
        bench.create(3);
        bench.edit(schema -> {
            schema.add(null, Field.optional("a", Types.DATE).withDefault(LocalDate.of(1970, 1, 2)));
            schema.add(null, Field.optional("b", Types.DATE));
        });
        partition(spec -> {
            spec.add(Term.month("a"), null);
            spec.add(Term.bucket(4, "b"), null);
        });
        assertRefused(schema -> schema.setType("b", Types.TIMESTAMP), "b_bucket_4");
        Field promoted = bench.edit(schema -> schema.setType("a", Types.TIMESTAMP))
                .schema()
                .field("a")
                .orElseThrow();
        assertThat(ValueJson.initialDefault(promoted)).isEqualTo(86_400_000_000L);
    }

    @Test
    void filtersFollowPromotionsAndOldSnapshotsKeepTheirNames() {
        bench.create(2);
        ContentFile file = bench.data(1);
        Snapshot old = bench.append(file, bench.data(2)).currentSnapshot().orElseThrow();
        TableMetadata table = bench.edit(schema -> {
            schema.setType("part", Types.LONG);
            schema.rename("part", "shard");
            schema.move(2, null);
        });
        assertThat(table.schema().columns()).extracting(Field::name).containsExactly("shard", "id", "name");
        assertThat(where(Filter.equal("shard", 1L))).containsExactly(file.path());
        Scan then = Scan.ofSnapshot(table, old);
        assertThat(bench.paths(then.where(FilterBinding.bind(Filter.equal("part", 1), then.schema()))))
                .containsExactly(file.path());
    }

    @Test
    void theMappingAndColumnPropertiesFollowARename() {
        bench.set(
                TableProperties.NAME_MAPPING.name(),
                NameMapping.of(bench.create(2).schema().columns()).toJson(),
                "write.metadata.metrics.column.name",
                "full");
        TableMetadata table = bench.edit(schema -> schema.rename("name", "title"));
        assertThat(table.nameMapping().find("name").orElseThrow().names()).containsExactly("name", "title");
        assertThat(table.properties())
                .containsEntry("write.metadata.metrics.column.title", "full")
                .doesNotContainKey("write.metadata.metrics.column.name");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aTableWorksAfterAPartitionFieldAndThenItsColumnWent(int version) {
        bench.create(version);
        ContentFile gone = bench.data(1);
        ContentFile kept = bench.data(2);
        bench.append(gone, kept);
        partition(spec -> spec.drop(PART));
        bench.edit(schema -> schema.drop("part"));
        bench.remove(gone);
        assertThat(where(Filter.equal("id", 1L))).containsExactly(kept.path());
    }

    @Test
    void version1KeepsADroppedFieldAsVoid() {
        bench.create(1);
        assertThat(fields(partition(spec -> spec.drop(PART)))).containsExactly("1000 part void");
        assertThat(fields(partition(spec -> spec.add(PART, null))))
                .containsExactly("1000 part_1000 void", "1001 part identity");
    }

    @Test
    void laterVersionsGiveAFieldAndASpecTheirOldIds() {
        bench.create(2);
        assertThat(fields(partition(spec -> {
                    spec.drop(PART);
                    spec.add(Term.bucket(8, "id"), null);
                })))
                .containsExactly("1001 id_bucket_8 bucket[8]");
        assertThat(fields(partition(spec -> spec.add(PART, null))))
                .containsExactly("1001 id_bucket_8 bucket[8]", "1000 part identity");
        assertThat(partition(spec -> spec.drop(Term.bucket(8, "id"))).spec().id())
                .isZero();
        assertThatThrownBy(() -> partition(spec -> spec.add(PART, "again"))).hasMessageContaining("repeats");
        assertThatThrownBy(() -> partition(spec -> spec.add(Term.bucket(2, "id"), "name")))
                .hasMessageContaining("is taken");
        assertThatThrownBy(() -> partition(spec -> spec.add(Term.day("name"), null)))
                .hasMessageContaining("cannot apply day");
    }

    @Test
    void aFieldThatVersion1MadeVoidComesBackOnceAfterAnUpgrade() {
        bench.create(1);
        partition(spec -> spec.drop(PART));
        bench.set("format-version", "2");
        assertThat(fields(partition(spec -> spec.add(PART, null)))).containsExactly("1000 part identity");
    }

    @Test
    void aReplacementKeepsTheInitialDefaultThatOtherBranchesRead() {
        bench.create(3);
        bench.edit(schema -> schema.drop("name"));
        TableMetadata seen = bench.edit(
                schema -> schema.add(null, Field.optional("name", Types.STRING).withDefault("eu")));
        Field name = bench.apply(bench.creation(T, seen)).schema().field("name").orElseThrow();
        assertThat(name.id()).isEqualTo(4);
        assertThat(ValueJson.initialDefault(name)).isEqualTo("eu");
        assertThat(name.writeDefault()).isNull();
    }

    @Test
    void twoWritersWhoAddColumnsGetDifferentIds() {
        bench.create(2);
        TableMetadata table = bench.through((call, real) -> {
                    if (call == 1) {
                        bench.edit(schema -> schema.add(null, Field.optional("theirs", Types.INT)));
                    }
                    return real.land();
                })
                .apply(T, SchemaChanges.of(List.of(schema -> schema.add(null, Field.optional("ours", Types.INT)))));
        assertThat(table.schema().columns())
                .extracting(field -> field.id() + field.name())
                .endsWith("4theirs", "5ours");
    }
}
