/** Turns the files of an import into a query, and into data files. */
@NullMarked
package dev.serac.transfer.internal.write;

import org.jspecify.annotations.NullMarked;
