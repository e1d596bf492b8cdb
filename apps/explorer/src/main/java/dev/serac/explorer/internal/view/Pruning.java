package dev.serac.explorer.internal.view;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileFilter;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a filter skips in a snapshot, step by step. The verdicts are those of the planner's own {@link FileFilter}. */
public final class Pruning {
    private enum Verdict {
        READ,
        PARTITION,
        STATISTICS
    }

    private final SnapshotTree tree;
    private final Expr filter;
    private final Schema schema;
    private final Map<Integer, FileFilter> filters = new ConcurrentHashMap<>();

    /** @param schema the schema that the filter is bound to */
    public Pruning(SnapshotTree tree, Schema schema, Expr filter) {
        this.tree = tree;
        this.schema = schema;
        this.filter = filter;
    }

    /** @param skipped whether to list what is skipped, or else what is read */
    public Map<String, @Nullable Object> json(boolean skipped, ListPage manifestWindow, ListPage fileWindow) {
        List<Integer> manifests = IntStream.range(0, tree.manifests.size())
                .filter(i -> !tree.manifests.get(i).holdsDeletes()
                        && tree.manifests.get(i).mayHaveLiveFiles())
                .boxed()
                .toList();
        Map<Boolean, List<Integer>> byOpening =
                manifests.stream().collect(Collectors.partitioningBy(i -> isOpened(tree.manifests.get(i))));
        List<Integer> closed = requireNonNull(byOpening.get(false));
        List<Integer> listed = requireNonNull(byOpening.get(!skipped));
        Set<Integer> columns =
                filter.conditions().map(condition -> condition.field().id()).collect(Collectors.toSet());
        Map<Verdict, Long> files = new EnumMap<>(Verdict.class);
        AtomicLong bytes = new AtomicLong();
        AtomicLong total = new AtomicLong();
        List<Map<String, @Nullable Object>> lines = new ArrayList<>();
        tree.liveEntries(manifest -> !manifest.holdsDeletes() && isOpened(manifest), columns::contains)
                .forEach(placed -> {
                    Verdict verdict = judge(placed.entry().file());
                    files.merge(verdict, 1L, Long::sum);
                    bytes.addAndGet(
                            verdict == Verdict.READ ? placed.entry().file().sizeInBytes() : 0);
                    if (skipped == (verdict != Verdict.READ) && fileWindow.holds(total.getAndIncrement())) {
                        lines.add(line(placed, verdict));
                    }
                });
        return Json.object(
                "snapshot", Texts.id(tree.snapshot.id()),
                "filter", filter.equals(Expr.OPAQUE) ? null : filter.toString(),
                "partial", isPartial(filter),
                "manifestCount", manifests.size(),
                "manifestsSkipped", closed.size(),
                "skippedByManifest",
                        closed.stream()
                                .map(i -> tree.manifests.get(i).counts())
                                .mapToLong(counts -> counts == null ? 0 : counts.liveFiles())
                                .sum(),
                "skippedByPartition", files.getOrDefault(Verdict.PARTITION, 0L),
                "skippedByStatistics", files.getOrDefault(Verdict.STATISTICS, 0L),
                "read", files.getOrDefault(Verdict.READ, 0L),
                "bytesRead", bytes.get(),
                "manifests", manifestWindow.of(listed.size(), i -> line(listed.get(i))),
                "files", fileWindow.page(total.get(), lines));
    }

    private FileFilter filterOf(int specId) {
        return filters.computeIfAbsent(specId, id -> new FileFilter(filter, schema, tree.reader.layout(id)));
    }

    private boolean isOpened(ManifestFile manifest) {
        return filterOf(manifest.specId()).mightMatch(manifest);
    }

    private Verdict judge(ContentFile file) {
        FileFilter ofSpec = filterOf(file.specId());
        return ofSpec.mightMatch(file)
                ? Verdict.READ
                : ofSpec.mightMatch(file.partition()) ? Verdict.STATISTICS : Verdict.PARTITION;
    }

    private Map<String, @Nullable Object> line(int position) {
        ManifestFile manifest = tree.manifests.get(position);
        PartitionLayout layout = tree.reader.layout(manifest.specId());
        Map<String, @Nullable Object> line = tree.line(position);
        line.put(
                "reasons",
                reasons(
                        layout,
                        one -> one.mightMatch(manifest),
                        condition -> partitionFacts(layout, condition, i -> Texts.range(layout, i, manifest))));
        return line;
    }

    private Map<String, @Nullable Object> line(SnapshotTree.Placed placed, Verdict verdict) {
        ContentFile file = placed.entry().file();
        PartitionLayout layout = tree.reader.layout(file.specId());
        Map<String, @Nullable Object> line = tree.line(placed);
        line.put("verdict", verdict.name().toLowerCase(Locale.ROOT));
        line.put("whole", verdict == Verdict.READ && filterOf(file.specId()).mustMatch(file));
        line.put(
                "reasons",
                verdict == Verdict.PARTITION
                        ? reasons(
                                layout,
                                one -> one.mightMatch(file.partition()),
                                condition -> partitionFacts(
                                        layout,
                                        condition,
                                        i -> layout.text(i, file.partition().get(i))))
                        : reasons(
                                layout,
                                one -> one.mightMatch(file.metrics()),
                                condition -> columnFacts(condition.field(), file)));
        return line;
    }

    /** The conditions that rule something out or, if none does, all of them; each with what it was tested against. */
    private List<Map<String, @Nullable Object>> reasons(
            PartitionLayout layout, Predicate<FileFilter> passes, Function<Condition, String> facts) {
        Predicate<Condition> possible = condition -> passes.test(new FileFilter(condition, schema, layout));
        return (filter.mightMatch(possible) ? filter.conditions() : blamed(filter, possible))
                .distinct()
                .limit(4)
                .map(condition -> Json.object("condition", condition.toString(), "facts", facts.apply(condition)))
                .toList();
    }

    private static Stream<Condition> blamed(Expr failed, Predicate<Condition> possible) {
        return failed instanceof Expr.Junction junction
                ? junction.parts().stream()
                        .filter(part -> !part.mightMatch(possible))
                        .limit(junction.all() ? 1 : Long.MAX_VALUE)
                        .flatMap(part -> blamed(part, possible))
                : failed.conditions();
    }

    private static String partitionFacts(PartitionLayout layout, Condition condition, IntFunction<String> values) {
        StringJoiner facts = new StringJoiner(" and ")
                .setEmptyValue(
                        "no partition field comes from " + condition.field().name());
        for (int i = 0; i < layout.fields().size(); i++) {
            PartitionField field = layout.spec().fields().get(i);
            if (field.sourceId() == condition.field().id()) {
                facts.add(field.name() + " is " + values.apply(i) + bucketNote(field, condition));
            }
        }
        return facts.toString();
    }

    /** Nobody can hash in their head. */
    private static String bucketNote(PartitionField field, Condition condition) {
        return Transforms.kindOf(field.transform()) == Transforms.Kind.BUCKET
                        && condition.op() == Condition.Op.IN
                        && condition.values().size() == 1
                ? " (the value hashes to "
                        + Transforms.apply(field.transform(), condition.field().type(), condition.value()) + ")"
                : "";
    }

    private static String columnFacts(Field column, ContentFile file) {
        return column.name() + " is "
                + Texts.range(file.metrics().range(column), value -> Values.text(column.type(), value));
    }

    private static boolean isPartial(Expr filter) {
        return filter.equals(Expr.OPAQUE)
                || (filter instanceof Expr.Junction junction
                        && junction.parts().stream().anyMatch(Pruning::isPartial));
    }
}
