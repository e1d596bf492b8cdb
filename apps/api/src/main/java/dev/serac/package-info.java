/** Serac's Java API. Start with {@link dev.serac.Serac}. */
@NullMarked
package dev.serac;

import org.jspecify.annotations.NullMarked;
