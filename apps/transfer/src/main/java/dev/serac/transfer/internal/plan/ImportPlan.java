package dev.serac.transfer.internal.plan;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.transfer.internal.file.FileReading;
import dev.serac.transfer.internal.value.ColumnRule;
import dev.serac.transfer.internal.value.ValueOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How to read the files of an import. It is a plain value, and any part of its files can be written by it.
 *
 * @param row the rule of a struct: the table's columns, and then the new ones
 * @param provisional whether it rests on a sample. The engine then checks that no other row would have changed it
 */
public record ImportPlan(List<FileReading> files, ColumnRule row, ValueOptions values, boolean provisional) {
    public List<Field> columns() {
        return row.type().children();
    }

    public boolean usesEngine() {
        return files.stream().anyMatch(FileReading::byEngine);
    }

    public ImportPlan withFiles(List<FileReading> some) {
        return new ImportPlan(some, row, values, provisional);
    }

    public ImportPlan rowByRow() {
        return withFiles(files.stream().map(file -> file.withEngine(false)).toList());
    }

    /** For a change that leaves alone the columns that no file has. */
    public ImportPlan withoutAbsentColumns() {
        List<Integer> given =
                row.positions().values().stream().distinct().sorted().toList();
        Map<String, Integer> positions = new LinkedHashMap<>();
        row.positions().forEach((key, position) -> positions.put(key, given.indexOf(position)));
        return withColumns(given.stream().map(row.children()::get).toList(), positions);
    }

    /** With these columns NOT NULL. */
    public ImportPlan requiring(List<String> names) {
        return withColumns(
                row.children().stream()
                        .map(rule -> names.contains(rule.field().name())
                                ? new ColumnRule(
                                        rule.field().withRequired(true),
                                        rule.notation(),
                                        rule.children(),
                                        rule.positions())
                                : rule)
                        .toList(),
                row.positions());
    }

    private ImportPlan withColumns(List<ColumnRule> columns, Map<String, Integer> positions) {
        Field struct = row.field()
                .withType(
                        new Type.Struct(columns.stream().map(ColumnRule::field).toList()));
        return new ImportPlan(files, new ColumnRule(struct, row.notation(), columns, positions), values, provisional);
    }
}
