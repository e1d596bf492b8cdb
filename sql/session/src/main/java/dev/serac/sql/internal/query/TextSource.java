package dev.serac.sql.internal.query;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import java.util.List;

/** Rows that a query in DuckDB's SQL gives, with just the types of these columns. */
public record TextSource(QueryText text, List<DataType.Member> columns) implements Plan.Source {}
