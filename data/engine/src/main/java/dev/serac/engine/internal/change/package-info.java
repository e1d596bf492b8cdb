/** Deletes, updates and merges as values, and what runs them. */
@NullMarked
package dev.serac.engine.internal.change;

import org.jspecify.annotations.NullMarked;
