/** Single values, and their casts. */
@NullMarked
package dev.serac.dialect.internal.value;

import org.jspecify.annotations.NullMarked;
