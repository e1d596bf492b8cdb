/** Finds input files, and reads their rows. */
@NullMarked
package dev.serac.transfer.internal.file;

import org.jspecify.annotations.NullMarked;
