/** The table function {@code duckdb}, which runs a query in the SQL of DuckDB over Serac's tables. */
@NullMarked
package dev.serac.sql.internal.query.duckdb;

import org.jspecify.annotations.NullMarked;
