/** The SQL that DuckDB needs for Iceberg's types, values and transforms. */
@NullMarked
package dev.serac.engine.internal.sql;

import org.jspecify.annotations.NullMarked;
