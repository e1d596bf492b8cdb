/** Rows in ORC files. */
@NullMarked
package dev.serac.rows.internal.orc;

import org.jspecify.annotations.NullMarked;
