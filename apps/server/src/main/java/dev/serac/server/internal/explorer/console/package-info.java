/** Runs a caller's SQL with the caller's grants and no more, within limits. */
@NullMarked
package dev.serac.server.internal.explorer.console;

import org.jspecify.annotations.NullMarked;
