package dev.serac.sql.internal.ddl;

import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.core.internal.evolve.SchemaChanges;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.sql.internal.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** COMMENT ON a namespace, a table or a column. NULL takes the comment away. */
public final class CommentOn {
    private static final String KEY = TableProperties.COMMENT.name();

    private CommentOn() {}

    public static Statement parse(Cursor in) {
        in.expect("ON");
        boolean namespace = NamespaceStatements.accept(in);
        boolean column = !namespace && in.accept("COLUMN");
        if (!namespace && !column && !in.accept("TABLE")) {
            throw in.expected("TABLE, COLUMN or NAMESPACE");
        }
        List<String> name = in.dottedName();
        if (column && name.size() == 1) {
            throw in.expected("the table's name and then the column's");
        }
        in.expect("IS");
        String text = in.accept("NULL") ? null : in.string();
        if (namespace) {
            return text == null
                    ? NamespaceStatements.altering(name, Map.of(), Set.of(KEY))
                    : NamespaceStatements.altering(name, Map.of(KEY, text), Set.of());
        }
        int last = name.size() - 1;
        Change change = column
                ? SchemaChanges.of(List.of(schema -> schema.setDoc(name.get(last), text)))
                : text == null
                        ? LayoutChanges.unsetProperties(Set.of(KEY))
                        : LayoutChanges.setProperties(Map.of(KEY, text));
        return AlterTable.altering(column ? name.subList(0, last) : name, AlterTable.Alteration.of(change));
    }
}
