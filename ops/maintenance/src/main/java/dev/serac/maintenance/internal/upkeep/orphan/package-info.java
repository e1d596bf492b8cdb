/** Orphan file removal, and its guards. */
@NullMarked
package dev.serac.maintenance.internal.upkeep.orphan;

import org.jspecify.annotations.NullMarked;
