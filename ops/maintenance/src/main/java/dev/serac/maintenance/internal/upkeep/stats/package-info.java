/** Statistics files for query planners. */
@NullMarked
package dev.serac.maintenance.internal.upkeep.stats;

import org.jspecify.annotations.NullMarked;
