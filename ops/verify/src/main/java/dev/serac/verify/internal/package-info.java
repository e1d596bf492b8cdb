/** Checks a table against the spec, and repairs what can be repaired. */
@NullMarked
package dev.serac.verify.internal;

import org.jspecify.annotations.NullMarked;
