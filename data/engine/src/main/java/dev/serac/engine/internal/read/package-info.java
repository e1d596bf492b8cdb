/** Scan tasks, and rows from Java, as SQL relations. */
@NullMarked
package dev.serac.engine.internal.read;

import org.jspecify.annotations.NullMarked;
