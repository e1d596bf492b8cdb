/** The metadata tables. */
@NullMarked
package dev.serac.core.internal.inspect;

import org.jspecify.annotations.NullMarked;
