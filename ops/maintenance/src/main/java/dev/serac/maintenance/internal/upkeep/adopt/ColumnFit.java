package dev.serac.maintenance.internal.upkeep.adopt;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Names;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that every engine would read a file's columns as the table's columns of the same names. */
final class ColumnFit {
    private final TableMetadata table;
    private final FileFormat format;
    private final Set<Integer> givenByFolders;
    private final String file;
    private final boolean hasIds;
    private final List<Field> stored;
    private final Set<String> unread = new LinkedHashSet<>();

    /** @param stored the file's columns, with the id 0 where it has none */
    ColumnFit(TableMetadata table, FileFormat format, Set<Integer> givenByFolders, String file, List<Field> stored) {
        this.table = table;
        this.format = format;
        this.givenByFolders = givenByFolders;
        this.file = file;
        this.stored = stored;
        this.hasIds = Schemas.any(stored, field -> field.id() != 0);
    }

    /** Gives the mapping, extended by the names that the file spells in another case. */
    NameMapping check(NameMapping mapping) {
        NameMapping extended = fitStruct(stored, table.schema().columns(), mapping, "");
        if (stored.stream().allMatch(field -> unread.contains(field.name()))) {
            throw refused(
                    "it has none of the table's columns, but "
                            + stored.stream().map(Field::name).toList(),
                    "Give the table's columns the file's names");
        }
        return extended;
    }

    /** The file's columns that the table lacks. */
    Set<String> unread() {
        return unread;
    }

    private NameMapping fitStruct(List<Field> fields, List<Field> columns, NameMapping mapping, String parent) {
        Set<Integer> met = new HashSet<>();
        NameMapping extended = mapping;
        for (Field field : fields) {
            Field column = columnOf(field, columns, extended, parent);
            if (column == null) {
                unread.add(parent + field.name());
            } else if (!met.add(column.id())) {
                throw refused(
                        "two of its columns are the table's '" + parent + column.name() + "'", "Rewrite it with one");
            } else {
                extended = fit(field, column, extended, parent);
            }
        }
        for (Field column : columns) {
            if (column.required()
                    && column.initialDefault() == null
                    && !met.contains(column.id())
                    && !givenByFolders.contains(column.id())) {
                throw refused(
                        "it lacks the required column '" + parent + column.name() + "'", "Make the column optional");
            }
        }
        return extended;
    }

    /** The column that readers will take the field for. It must be the one of that name, if there is one. */
    private @Nullable Field columnOf(Field field, List<Field> columns, NameMapping mapping, String parent) {
        Field namesake = Names.match(
                        field.name(), columns.stream().map(Field::name).toList())
                .flatMap(name -> columns.stream()
                        .filter(column -> column.name().equals(name))
                        .findFirst())
                .orElse(null);
        Optional<NameMapping.Entry> entry = mapping.find(field.name());
        if (!hasIds && entry.isEmpty()) {
            return namesake;
        }
        int id = hasIds ? field.id() : entry.map(NameMapping.Entry::fieldId).orElse(0);
        if (namesake != null && namesake.id() != id) {
            throw hasIds
                    ? wrongId(parent + field.name(), id, "where the table's has " + namesake.id())
                    : refused(
                            "the table's name mapping keeps the name '" + parent + field.name()
                                    + "' for an earlier column, so the values would not show under it",
                            "Load the rows with INSERT");
        }
        if (hasIds
                && id != 0
                && namesake == null
                && table.schemas().values().stream()
                        .noneMatch(schema -> schema.field(id)
                                .filter(old -> old.name().equalsIgnoreCase(field.name()))
                                .isPresent())) {
            throw wrongId(parent + field.name(), id, "which the table gives, or will give, to another");
        }
        return columns.stream().filter(column -> column.id() == id).findFirst().orElse(null);
    }

    private NameMapping fit(Field field, Field column, NameMapping mapping, String parent) {
        String name = parent + column.name();
        if (!canRead(field.type(), column.type())
                || (column.required() && field.type().kind() == Type.Kind.UNKNOWN)) {
            throw refused(
                    "its column '" + name + "' has the type " + field.type() + ", where the table's has "
                            + column.type(),
                    "Change the table's column, or load the rows with INSERT");
        }
        List<NameMapping.Entry> entries = new ArrayList<>(mapping.entries());
        int position = IntStream.range(0, entries.size())
                .filter(i -> Objects.equals(entries.get(i).fieldId(), column.id()))
                .findFirst()
                .orElseThrow();
        NameMapping.Entry entry = entries.get(position);
        NameMapping inner = entry.children();
        List<Field> parts = field.type().children();
        if (field.type().kind() == Type.Kind.STRUCT) {
            inner = fitStruct(parts, column.type().children(), inner, name + ".");
        } else {
            for (int i = 0; i < parts.size(); i++) {
                Field part = column.type().children().get(i);
                if (hasIds && parts.get(i).id() != part.id()) {
                    throw wrongId(name + "." + part.name(), parts.get(i).id(), "where the table's has " + part.id());
                }
                inner = fit(parts.get(i), part, inner, name + ".");
            }
        }
        boolean known = hasIds || entry.names().contains(field.name());
        entries.set(
                position,
                new NameMapping.Entry(
                        entry.fieldId(),
                        known
                                ? entry.names()
                                : Stream.concat(entry.names().stream(), Stream.of(field.name()))
                                        .toList(),
                        inner));
        return new NameMapping(entries);
    }

    private boolean canRead(Type from, Type to) {
        if (from.isNested()) {
            return from.kind() == to.kind();
        }
        // Parquet writers disagree on when to mark a timestamp as UTC, and the old ones did not mark text. Readers
        // allow for both.
        boolean unmarked = format == FileFormat.PARQUET
                && ((Values.isTimestamp(from) && Values.isTimestamp(to) && Values.isNanos(from) == Values.isNanos(to))
                        || (from.equals(Types.BINARY) && to.equals(Types.STRING)));
        return from.equals(to) || unmarked || Schemas.canPromote(from, to, table.formatVersion());
    }

    private InvalidInputException wrongId(String name, int id, String contradiction) {
        return refused(
                "its column '" + name + "' has " + (id == 0 ? "no field id" : "the field id " + id) + ", "
                        + contradiction + ", and readers go by ids",
                "Load the rows with INSERT or serac import");
    }

    private InvalidInputException refused(String cause, String remedy) {
        return new InvalidInputException(file + " does not fit the table: " + cause + ". " + remedy + ".");
    }
}
