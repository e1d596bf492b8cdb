/** Types, schemas, partitioning and sort orders. Every value here is immutable. */
@NullMarked
package dev.serac.schema;

import org.jspecify.annotations.NullMarked;
