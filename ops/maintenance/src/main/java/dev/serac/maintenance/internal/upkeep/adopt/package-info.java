/** Making files that other tools wrote part of a table, where they lie. */
@NullMarked
package dev.serac.maintenance.internal.upkeep.adopt;

import org.jspecify.annotations.NullMarked;
