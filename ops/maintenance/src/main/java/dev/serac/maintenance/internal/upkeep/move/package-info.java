/** Moving and copying tables, whose files all hold absolute paths. */
@NullMarked
package dev.serac.maintenance.internal.upkeep.move;

import org.jspecify.annotations.NullMarked;
