/** Rows in Parquet files. */
@NullMarked
package dev.serac.rows.internal.parquet;

import org.jspecify.annotations.NullMarked;
