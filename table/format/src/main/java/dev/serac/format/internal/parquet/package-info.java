/** What a Parquet footer says, in Iceberg's terms. */
@NullMarked
package dev.serac.format.internal.parquet;

import org.jspecify.annotations.NullMarked;
