package dev.serac.transfer.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.transfer.internal.file.CsvLayout;
import dev.serac.transfer.internal.file.FileReading;
import dev.serac.transfer.internal.value.Cell;
import dev.serac.transfer.internal.value.ColumnRule;
import dev.serac.transfer.internal.value.Notation;
import dev.serac.transfer.internal.value.ValueSpelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches what the files hold with a table's columns by name, and infers the columns that are new. One use. */
public final class Planner {
    /**
     * A column or field that the table lacks.
     *
     * @param parent the dotted name of its struct; null for the table
     */
    public record Addition(@Nullable String parent, Field field) {}

    private final InputProfile inputProfile;
    private final PlanOptions planOptions;
    private final ColumnTyper typer;
    private final List<String> notes = new ArrayList<>();
    private final List<Addition> additions = new ArrayList<>();
    private final Set<String> typesUsed = new HashSet<>();

    public Planner(InputProfile inputProfile, PlanOptions planOptions) {
        this.inputProfile = inputProfile;
        this.planOptions = planOptions;
        this.notes.addAll(inputProfile.notes);
        this.typer = new ColumnTyper(new Conventions(inputProfile, planOptions.values()), planOptions, notes::add);
    }

    /**
     * Null when the survey was of a sample, and the engine cannot check the rest.
     *
     * @param columns the table's; none for a new one
     */
    public @Nullable ImportPlan plan(List<Field> columns) {
        if ((inputProfile.readings.isEmpty() && !planOptions.overwrites())
                || (columns.isEmpty() && inputProfile.columnProfile.members.isEmpty())) {
            throw new InvalidInputException("There is nothing to import: "
                    + (inputProfile.readings.isEmpty()
                            ? inputProfile.notes.get(0)
                            : requireNonNullElse(
                                    inputProfile.malformed,
                                    inputProfile.readings.get(0).file().name() + " has no JSON object with a key.")));
        }
        ColumnRule row =
                struct(Field.required("", new Type.Struct(columns)), inputProfile.columnProfile, "", columns.isEmpty());
        planOptions.types().keySet().stream()
                .filter(name -> !typesUsed.contains(name))
                .forEach(name -> {
                    throw Names.unknown(
                            ErrorCode.UNRESOLVED_COLUMN,
                            "column",
                            name,
                            row.type().children().stream().map(Field::name).toList());
                });
        List<FileReading> files = inputProfile.readings.stream()
                .map(file -> file.withEngine(file.byEngine() && (file.csv() == null || isPlain(row, file.csv()))))
                .toList();
        boolean checkable =
                files.stream().allMatch(file -> file.csv() == null || file.byEngine()) && hasOneConvention(row);
        return inputProfile.isWhole() || checkable
                ? new ImportPlan(files, row, planOptions.values(), !inputProfile.isWhole())
                : null;
    }

    public List<Addition> additions() {
        return additions;
    }

    public List<String> notes() {
        return notes;
    }

    /** @param isNew whether the struct itself is new */
    private ColumnRule struct(Field field, ColumnProfile columnProfile, String path, boolean isNew) {
        List<Field> own = field.type().children();
        List<String> names = new ArrayList<>(own.stream().map(Field::name).toList());
        Map<String, Integer> positions = new LinkedHashMap<>();
        Map<String, Integer> added = new HashMap<>();
        for (String key : columnProfile.members.keySet()) {
            boolean clashes = columnProfile.clashes.contains(ColumnNames.essence(key));
            Integer position = positionAmong(own, key, columnProfile, path);
            if (position == null) {
                position = added.computeIfAbsent(clashes ? "=" + key : ColumnNames.essence(key), unused -> {
                    boolean exact = planOptions.verbatim() || inputProfile.exactKeys.contains(key);
                    names.add(ColumnNames.unique(exact ? key : tidied(key, columnProfile), names));
                    return names.size() - 1;
                });
            }
            positions.put(key, position);
        }
        if (!isNew && !planOptions.addsColumns() && names.size() > own.size()) {
            throw unknownColumns(path, positions, names.subList(0, own.size()));
        }
        List<ColumnProfile> values =
                Stream.generate(ColumnProfile::new).limit(names.size()).toList();
        positions.forEach((key, position) -> values.get(position).merge(columnProfile.member(key)));
        List<ColumnRule> children = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String name = path.isEmpty() ? names.get(i) : path + "." + names.get(i);
            children.add(
                    i < own.size()
                            ? existing(own.get(i), values.get(i), name, isNew)
                            : fresh(names.get(i), values.get(i), name));
            if (i >= own.size() && !isNew) {
                additions.add(new Addition(
                        path.isEmpty() ? null : path, children.get(i).field()));
            }
            if (!path.isEmpty()) {
                // A cell of CSV may hold the struct as JSON, whose keys the survey did not see.
                positions.putIfAbsent(names.get(i), i);
            }
        }
        return nested(field, children, positions);
    }

    /** Keys of one file that are alike match only the column of their very name, so that none is taken for another. */
    private @Nullable Integer positionAmong(List<Field> fields, String key, ColumnProfile columnProfile, String path) {
        List<String> names = fields.stream().map(Field::name).toList();
        Optional<String> name = columnProfile.clashes.contains(ColumnNames.essence(key))
                ? Stream.of(key, tidied(key, columnProfile))
                        .filter(names::contains)
                        .findFirst()
                : ColumnNames.match(key, names);
        if (name.isEmpty()
                && path.isEmpty()
                && inputProfile.readings.stream()
                        .allMatch(file ->
                                file.csv() != null && file.csv().header().isEmpty())) {
            int position = inputProfile.readings.stream()
                    .mapToInt(file -> requireNonNull(file.csv()).keys().indexOf(key))
                    .max()
                    .orElse(-1);
            return position >= 0 && position < names.size() ? position : null;
        }
        return name.map(names::indexOf).orElse(null);
    }

    /** Keys such as Cost $ and Cost € would lose what tells them apart. */
    private static String tidied(String key, ColumnProfile columnProfile) {
        String tidy = ColumnNames.tidy(key);
        return columnProfile.clashes.contains(ColumnNames.essence(key))
                        && columnProfile.members.keySet().stream()
                                .anyMatch(other -> !other.equals(key)
                                        && ColumnNames.tidy(other).equalsIgnoreCase(tidy))
                ? Cell.bare(key)
                : tidy;
    }

    private ColumnRule fresh(String name, ColumnProfile columnProfile, String path) {
        Type declared = declaredType(path);
        if (declared != null) {
            return existing(Field.optional(name, declared), columnProfile, path, true);
        }
        boolean onlyNested = columnProfile.kinds().size() == 1 && columnProfile.stored.isEmpty();
        if (onlyNested && columnProfile.elements != null) {
            ColumnRule element = fresh("element", columnProfile.elements, path + ".element");
            return nested(Field.optional(name, Types.list(element.type())), List.of(element), Map.of());
        }
        if (onlyNested
                && columnProfile.objects
                && (columnProfile.mapValues != null || columnProfile.members.isEmpty())) {
            ColumnRule key = columnProfile.mapKeys == null
                    ? existing(Field.required("key", Types.STRING), new ColumnProfile(), path + ".key", true)
                    : fresh("key", columnProfile.mapKeys, path + ".key");
            ColumnRule value = fresh("value", columnProfile.asMapValues(), path + ".value");
            return nested(
                    Field.optional(name, Types.map(key.type(), value.type())),
                    List.of(
                            new ColumnRule(
                                    key.field().withRequired(true), key.notation(), key.children(), key.positions()),
                            value),
                    Map.of());
        }
        if (onlyNested && columnProfile.objects) {
            return struct(Field.optional(name, new Type.Struct(List.of())), columnProfile, path, true);
        }
        Type type = typer.infer(path, columnProfile);
        return new ColumnRule(
                Field.optional(name, type),
                typer.notation(path, columnProfile, type, true, false),
                List.of(),
                Map.of());
    }

    /** @param isNew whether the type is the user's word, and not a table's */
    private ColumnRule existing(Field field, ColumnProfile columnProfile, String path, boolean isNew) {
        Type declared = declaredType(path);
        Type type = field.type();
        if (declared != null && !isNew && !declared.toString().equals(type.toString())) {
            throw new InvalidInputException("The column '" + path + "' has the type " + type + ", and --type says "
                    + declared + ". An import changes no type: use ALTER TABLE ... ALTER COLUMN.");
        }
        List<Field> children = type.children();
        return switch (type.kind()) {
            case STRUCT -> struct(field, columnProfile, path, isNew);
            case LIST ->
                nested(
                        field,
                        List.of(existing(
                                children.get(0),
                                requireNonNullElse(columnProfile.elements, new ColumnProfile()),
                                path + ".element",
                                isNew)),
                        Map.of());
            case MAP ->
                nested(
                        field,
                        List.of(
                                existing(
                                        children.get(0),
                                        requireNonNullElse(columnProfile.mapKeys, new ColumnProfile()),
                                        path + ".key",
                                        isNew),
                                existing(children.get(1), columnProfile.asMapValues(), path + ".value", isNew)),
                        Map.of());
            default ->
                new ColumnRule(
                        field, typer.notation(path, columnProfile, type, isNew, declared != null), List.of(), Map.of());
        };
    }

    private static ColumnRule nested(Field field, List<ColumnRule> children, Map<String, Integer> positions) {
        Type type = field.type()
                .withChildren(children.stream().map(ColumnRule::field).toList());
        return new ColumnRule(field.withType(type), Notation.NONE, children, positions);
    }

    private @Nullable Type declaredType(String path) {
        Optional<String> name = ColumnNames.match(path, planOptions.types().keySet());
        name.ifPresent(typesUsed::add);
        return name.map(planOptions.types()::get).orElse(null);
    }

    private static InvalidInputException unknownColumns(String path, Map<String, Integer> positions, List<String> own) {
        List<String> keys = positions.entrySet().stream()
                .filter(entry -> entry.getValue() >= own.size())
                .map(Map.Entry::getKey)
                .toList();
        return new InvalidInputException((path.isEmpty() ? "The table" : "The column '" + path + "'") + " lacks "
                + keys.stream().map(key -> "'" + key + "'").collect(joining(", ")) + "."
                + Names.suggestion(
                        keys.get(0),
                        own.stream()
                                .filter(name -> !positions.containsValue(own.indexOf(name)))
                                .toList())
                + " --evolve adds new columns.");
    }

    private static boolean isPlain(ColumnRule row, CsvLayout csv) {
        return csv.keys().stream()
                .map(row.positions()::get)
                .filter(Objects::nonNull)
                .allMatch(position -> row.children().get(position).notation().form() != ValueSpelling.OTHER);
    }

    /** Otherwise a later value of one column could change what another's ambiguous values mean. */
    private static boolean hasOneConvention(ColumnRule row) {
        return Stream.<Function<Notation, @Nullable Boolean>>of(Notation::dayFirst, Notation::decimalComma)
                .allMatch(choice -> row.children().stream()
                                .filter(rule -> rule.type().kind() != Type.Kind.LONG
                                        && rule.type().kind() != Type.Kind.INT)
                                .map(rule -> choice.apply(rule.notation()))
                                .filter(Objects::nonNull)
                                .distinct()
                                .count()
                        < 2);
    }
}
