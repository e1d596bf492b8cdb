package dev.serac.explorer.internal.view;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.read.PositionSql;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.engine.internal.restricted.ResultText;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows stored in a data file, and which delete file or vector hides each. */
public final class HiddenRows {
    /** Beyond these, the deletes of a file are read together. */
    private static final int MOST_TOLD_APART = 10;

    private static final int STRIP_CELLS = 120;

    private final FileNode node;
    private final Workspace workspace;
    private final TableRelation relation;
    private final ContentFile file;

    public HiddenRows(FileNode node, Workspace workspace) {
        this.node = node;
        this.workspace = workspace;
        this.relation = new TableRelation(workspace, node.tree.table.metadata());
        this.file = node.entry.file();
        if (!file.isData()) {
            throw new InvalidInputException("This is a delete file. Open one of the data files that it applies to.");
        }
    }

    public Map<String, @Nullable Object> json(ListPage window, boolean onlyHidden) {
        List<ManifestEntry> deletes =
                node.deletes().stream().map(SnapshotTree.Placed::entry).toList();
        List<PositionSet> byDelete = new ArrayList<>();
        deletes.stream().limit(MOST_TOLD_APART).forEach(delete -> byDelete.add(hiddenBy(List.of(delete))));
        if (deletes.size() > MOST_TOLD_APART) {
            byDelete.add(hiddenBy(deletes.subList(MOST_TOLD_APART, deletes.size())));
        }
        PositionSet hidden = new PositionSet();
        byDelete.forEach(hidden::addAll);
        long[] positions = (onlyHidden ? hidden.stream() : LongStream.range(0, file.recordCount()))
                .skip(window.offset())
                .limit(window.size())
                .toArray();
        List<Field> columns =
                node.tree.table.metadata().schemaOf(node.tree.snapshot).columns();
        List<List<@Nullable String>> cells = read(columns, positions);
        List<Map<String, @Nullable Object>> rows = IntStream.range(0, cells.size())
                .mapToObj(row -> Json.object(
                        "position", positions[row],
                        "cells", cells.get(row),
                        "hiddenBy",
                                IntStream.range(0, byDelete.size())
                                        .filter(delete -> byDelete.get(delete).contains(positions[row]))
                                        .boxed()
                                        .toList()))
                .toList();
        return Json.object(
                "columns", TableJson.columns(columns),
                "rows", window.page(onlyHidden ? hidden.size() : file.recordCount(), rows),
                "hidden", hidden.size(),
                "hiddenByEach", byDelete.stream().map(PositionSet::size).toList(),
                "strip", strip(hidden));
    }

    private PositionSet hiddenBy(List<ManifestEntry> deletes) {
        ScanTask task = task(deletes);
        PositionSet positions = new PositionSet();
        PositionSql.hiddenIn(workspace, node.tree.table.metadata(), List.of(task))
                .values()
                .forEach(positions::addAll);
        if (!task.deletesOf(FileContent.EQUALITY_DELETES).isEmpty()) {
            PositionSql.collect(workspace, "FROM " + workspace.materialise(relation.hiddenByKeys(List.of(task))))
                    .values()
                    .forEach(positions::addAll);
        }
        return positions;
    }

    private List<List<@Nullable String>> read(List<Field> columns, long[] positions) {
        if (positions.length == 0) {
            return List.of();
        }
        String position = Sql.name(TableRelation.POSITION.name());
        String rows = relation.select(
                List.of(task(List.of())),
                Stream.concat(columns.stream(), Stream.of(TableRelation.POSITION))
                        .toList());
        return ResultText.of(
                        workspace,
                        "SELECT * EXCLUDE (" + position + ") FROM (" + rows + ") WHERE " + position + " IN "
                                + LongStream.of(positions)
                                        .mapToObj(String::valueOf)
                                        .collect(joining(", ", "(", ")"))
                                + " ORDER BY " + position,
                        positions.length)
                .rows();
    }

    /** The hidden share of each of some equal stretches of the file. */
    private List<Double> strip(PositionSet hidden) {
        long rows = file.recordCount();
        int cells = (int) Math.min(STRIP_CELLS, rows);
        long[] counts = new long[cells];
        hidden.forEach(position -> {
            if (position < rows) {
                counts[(int) (position * cells / rows)]++;
            }
        });
        return LongStream.of(counts)
                .mapToObj(count -> Math.min(1, (double) count * cells / rows))
                .toList();
    }

    private ScanTask task(List<ManifestEntry> deletes) {
        return new ScanTask(file, node.entry.dataSequenceNumber(), deletes);
    }
}
