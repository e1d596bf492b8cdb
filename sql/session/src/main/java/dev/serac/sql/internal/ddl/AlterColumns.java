package dev.serac.sql.internal.ddl;

import dev.serac.core.internal.evolve.SchemaChanges;
import dev.serac.core.internal.evolve.SchemaEditor;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.syntax.TypeSyntax;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The forms of ALTER TABLE that change the schema. */
final class AlterColumns {
    private static final Set<String> ACTIONS = Set.of("TYPE", "COMMENT", "FIRST", "AFTER", "SET", "DROP");

    private interface ColumnEdit {
        void apply(Execution execution, SchemaEditor schema);
    }

    private AlterColumns() {}

    static AlterTable.Alteration parse(Cursor in) {
        List<ColumnEdit> edits = edits(in);
        return execution ->
                List.of(SchemaChanges.of(List.of(schema -> edits.forEach(edit -> edit.apply(execution, schema)))));
    }

    private static List<ColumnEdit> edits(Cursor in) {
        boolean setsIdentifiers = in.accept("SET", "IDENTIFIER", "FIELDS");
        if (setsIdentifiers || in.accept("DROP", "IDENTIFIER", "FIELDS")) {
            List<String> names = in.list(Cursor::column);
            return List.of(
                    setsIdentifiers
                            ? (execution, schema) -> schema.setIdentifiers(names)
                            : (execution, schema) -> schema.dropIdentifiers(names));
        }
        if (in.accept("RENAME", "COLUMN")) {
            String column = in.column();
            in.expect("TO");
            String newName = in.name();
            return List.of((execution, schema) -> schema.rename(column, newName));
        }
        if (!in.acceptAny("ADD", "DROP", "ALTER", "CHANGE")) {
            throw in.expected("ADD, DROP, ALTER, RENAME, REPLACE, SET, UNSET, WRITE or CREATE");
        }
        Token verb = in.peek(-1);
        in.acceptAny("COLUMN", "COLUMNS");
        if (verb.is("ADD")) {
            return in.list(AlterColumns::add);
        }
        if (!verb.is("DROP")) {
            return in.separated(AlterColumns::alter).stream()
                    .flatMap(List::stream)
                    .toList();
        }
        boolean ifExists = in.accept("IF", "EXISTS");
        return in.list(Cursor::column).stream()
                .<ColumnEdit>map(column -> (execution, schema) -> {
                    if (!ifExists || schema.has(column)) {
                        schema.drop(column);
                    }
                })
                .toList();
    }

    private static ColumnEdit add(Cursor in) {
        List<String> name = in.dottedName();
        ColumnDefinition definition = ColumnDefinition.parse(name.get(name.size() - 1), in);
        boolean first = in.accept("FIRST");
        String after = !first && in.accept("AFTER") ? in.column() : null;
        return (execution, schema) -> {
            Field added = schema.add(
                    name.size() == 1 ? null : String.join(".", name.subList(0, name.size() - 1)),
                    definition.evaluate(execution));
            if (first || after != null) {
                schema.move(added.id(), after);
            }
        };
    }

    private static List<ColumnEdit> alter(Cursor in) {
        String column = in.column();
        List<ColumnEdit> edits = new ArrayList<>();
        // Hive's form has the name again, and then the type.
        if (in.peek(1).kind() == Token.Kind.WORD
                && in.peek().isName()
                && !in.peek().isAny(ACTIONS)) {
            if (!in.peek().text().equalsIgnoreCase(column)) {
                throw in.error(
                        "Expected TYPE, COMMENT, FIRST, AFTER, SET or DROP. To change a name, use RENAME COLUMN");
            }
            in.next();
            Type type = TypeSyntax.parse(in);
            edits.add((execution, schema) -> schema.setType(column, type));
        }
        while (edits.isEmpty() || (!in.atEnd() && !in.at(","))) {
            edits.add(action(column, in));
        }
        return edits;
    }

    private static ColumnEdit action(String column, Cursor in) {
        if (in.accept("TYPE") || in.accept("SET", "DATA", "TYPE")) {
            Type type = TypeSyntax.parse(in);
            return (execution, schema) -> schema.setType(column, type);
        }
        if (in.accept("COMMENT")) {
            String doc = in.string();
            return (execution, schema) -> schema.setDoc(column, doc);
        }
        if (in.acceptAny("FIRST", "AFTER")) {
            String after = in.peek(-1).is("FIRST") ? null : in.column();
            return (execution, schema) -> schema.move(schema.field(column).id(), after);
        }
        boolean sets = in.accept("SET");
        if (!sets && !in.accept("DROP")) {
            throw in.expected("TYPE, COMMENT, FIRST, AFTER, SET or DROP");
        }
        if (in.accept("NOT", "NULL")) {
            return (execution, schema) -> schema.setRequired(column, sets);
        }
        in.expect("DEFAULT");
        Cursor value = sets ? in.until(",") : null;
        return (execution, schema) -> schema.setWriteDefault(
                column, value == null ? null : ColumnDefinition.constant(execution, value, schema.field(column)));
    }
}
