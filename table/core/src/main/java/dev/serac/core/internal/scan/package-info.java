/** Scan planning: from a snapshot and a filter to the files to read. */
@NullMarked
package dev.serac.core.internal.scan;

import org.jspecify.annotations.NullMarked;
