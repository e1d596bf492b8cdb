package dev.serac.sql.internal.query;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.schema.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * A relation as the analyser sees it.
 *
 * @param columns the relation's, whose types may be more exact than those of Iceberg
 */
public record RelationSource(QuerySource.Relation relation, List<DataType.Member> columns) implements Plan.Source {
    public RelationSource(QuerySource.Relation relation) {
        this(relation, relation.types());
    }

    @Override
    public List<DataType.Member> hiddenColumns() {
        return relation.hiddenColumns().stream().map(IcebergTypes::toSql).toList();
    }

    /** The columns and then the hidden ones, with the names that they have in DuckDB. */
    public List<Field> fields() {
        return CaseCollisions.apart(Stream.concat(relation.columns().stream(), relation.hiddenColumns().stream())
                .toList());
    }
}
