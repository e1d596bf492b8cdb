package dev.serac.sql.internal.dml;

import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.evolve.SchemaChanges;
import dev.serac.core.internal.evolve.SchemaEditor;
import dev.serac.dialect.internal.analyse.Attribute;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.engine.internal.change.RowChange.Action;
import dev.serac.error.CommitConflictException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.query.Queries;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * MERGE WITH SCHEMA EVOLUTION. The table gains or widens each field that a clause fills from the source's field of the same name. The new
 * schema and the rows are one commit.
 */
record EvolvingMerge(RowStatement merge, Query source) implements Statement {
    @Override
    public Outcome run(Execution execution) {
        WriteTarget target = WriteTarget.find(execution, merge.name());
        Relation sourceRows = execution.queries().analyser().query(source);
        List<Attribute> given = sourceRows.shown();
        List<String> qualifier = given.isEmpty() ? List.of() : given.get(0).qualifier();
        if (!given.isEmpty() && qualifier.isEmpty()) {
            // What a star stands for must be told from the table's columns.
            return new EvolvingMerge(merge, new Query.Aliased(Position.NONE, source, "source", List.of()))
                    .run(execution);
        }
        List<Field> columns = Queries.columnsOf(sourceRows);
        List<WhenClause> clauses = merge.clauses().stream()
                .map(clause -> withoutStar(clause, columns, qualifier))
                .toList();
        TableMetadata seen = target.table();
        List<SchemaChanges.Edit> edits = List.of(schema -> clauses.stream()
                .flatMap(clause -> copied(clause, columns, qualifier))
                .forEach(path -> take(schema, path, seen.formatVersion())));
        List<Update> updates = SchemaChanges.updates(seen, edits);
        // A star that sets every column spares reading the old rows.
        boolean covers = target.columns().stream()
                .allMatch(column -> FieldPath.find(columns, column.name()).isPresent());
        Statement rows = new RowStatement(
                merge.command(),
                merge.name(),
                merge.alias(),
                source,
                merge.condition(),
                covers ? merge.clauses() : clauses);
        if (updates.isEmpty()) {
            return rows.run(execution);
        }
        TableMetadata evolved = new Commit(List.of(), updates)
                .applyTo(seen, execution.environment().nowMs());
        return execution.after(target.place(), (base, attempt) -> unlessChanged(edits, seen, base), evolved, rows);
    }

    /** The rows are written with the ids that the new fields have in this version, so the statement must run again on another. */
    private static List<Update> unlessChanged(List<SchemaChanges.Edit> edits, TableMetadata seen, TableMetadata base) {
        if (base.lastColumnId() != seen.lastColumnId() || !base.schema().equals(seen.schema())) {
            throw new CommitConflictException(
                    "Another writer changed the table's schema while this MERGE was changing it.");
        }
        return SchemaChanges.updates(base, edits);
    }

    /** Here a star stands for the source's columns, and leaves the table's others alone. */
    private static WhenClause withoutStar(WhenClause clause, List<Field> columns, List<String> qualifier) {
        if (clause.values() != null || clause.action() == Action.DELETE) {
            return clause;
        }
        return new WhenClause(
                clause.when(),
                clause.condition(),
                clause.action() == Action.INSERT ? Action.INSERT : Action.UPDATE,
                columns.stream().map(column -> List.of(column.name())).toList(),
                columns.stream()
                        .<Expression>map(column -> new Expression.Name(
                                Position.NONE,
                                Stream.concat(qualifier.stream(), Stream.of(column.name()))
                                        .toList()))
                        .toList());
    }

    /** The source's fields that the clause assigns to fields of the same name. */
    private static Stream<FieldPath> copied(WhenClause clause, List<Field> columns, List<String> qualifier) {
        List<Expression> values = requireNonNullElse(clause.values(), List.of());
        return IntStream.range(0, Math.min(values.size(), clause.targets().size()))
                .boxed()
                .flatMap(i -> {
                    String target = String.join(".", clause.targets().get(i));
                    return values.get(i) instanceof Expression.Name name
                                    && WhenClause.unqualified(name.parts(), columns, qualifier)
                                            .equalsIgnoreCase(target)
                            ? FieldPath.find(columns, target).stream()
                            : Stream.empty();
                });
    }

    private static void take(SchemaEditor schema, FieldPath path, int formatVersion) {
        if (schema.has(path.dotted())) {
            requireMembers(schema.field(path.dotted()).type(), path.leaf().type(), path.dotted());
        }
        Field field = path.leaf();
        for (int i = path.parents().size() - 1; i >= 0; i--) {
            field = path.parents().get(i).withType(new Type.Struct(List.of(field)));
        }
        widen(schema, null, field, formatVersion);
    }

    private static void widen(SchemaEditor schema, @Nullable String parent, Field given, int formatVersion) {
        String path = parent == null ? given.name() : parent + "." + given.name();
        if (!schema.has(path)) {
            schema.add(parent, given);
            return;
        }
        Type type = schema.field(path).type();
        if (type.isNested() && type.kind() == given.type().kind()) {
            given.type().children().forEach(child -> widen(schema, path, child, formatVersion));
        } else if (!Schemas.canPromote(given.type(), type, formatVersion)
                && !IcebergTypes.toSql(type).equals(IcebergTypes.toSql(given.type()))) {
            schema.setType(path, given.type());
        }
    }

    /** A struct is assigned whole, so one with fewer members would wipe out the others. */
    private static void requireMembers(Type type, Type given, String path) {
        if (type.kind() != given.kind()) {
            return;
        }
        for (Field member : type.children()) {
            String name = path + "." + member.name();
            FieldPath found = FieldPath.find(given.children(), member.name())
                    .orElseThrow(() -> new InvalidInputException(
                            ErrorCode.INCOMPATIBLE_DATA_FOR_TABLE,
                            "The source has no value for '" + name
                                    + "'. Add it, or set the struct's other fields one by one."));
            requireMembers(member.type(), found.leaf().type(), name);
        }
    }
}
