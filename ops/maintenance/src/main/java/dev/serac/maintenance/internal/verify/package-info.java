/** Checks a table against the spec, and repairs what can be repaired. */
@NullMarked
package dev.serac.maintenance.internal.verify;

import org.jspecify.annotations.NullMarked;
