/** Judges a table from its metadata, and chooses the procedures that it needs. */
@NullMarked
package dev.serac.maintenance.internal.health;

import org.jspecify.annotations.NullMarked;
