/** Typed plans to DuckDB's SQL. */
@NullMarked
package dev.serac.dialect.internal.print;

import org.jspecify.annotations.NullMarked;
