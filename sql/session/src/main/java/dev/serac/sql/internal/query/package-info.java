/** Queries: Spark's spellings become DuckDB's, and table names become planned scans. */
@NullMarked
package dev.serac.sql.internal.query;

import org.jspecify.annotations.NullMarked;
