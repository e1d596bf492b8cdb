/** Rows, and filters on them. */
@NullMarked
package dev.serac.data;

import org.jspecify.annotations.NullMarked;
