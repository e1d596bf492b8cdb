/** Runs a caller's SQL with the caller's grants and no more, within limits. */
@NullMarked
package dev.serac.explorer.internal.console;

import org.jspecify.annotations.NullMarked;
