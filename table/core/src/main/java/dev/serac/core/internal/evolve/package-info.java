/** Changes to what a table is: its creation, schema, partitioning, order and properties. */
@NullMarked
package dev.serac.core.internal.evolve;

import org.jspecify.annotations.NullMarked;
