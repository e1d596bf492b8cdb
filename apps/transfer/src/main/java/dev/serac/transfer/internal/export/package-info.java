/** Writes the rows of a table or query to one file. */
@NullMarked
package dev.serac.transfer.internal.export;

import org.jspecify.annotations.NullMarked;
