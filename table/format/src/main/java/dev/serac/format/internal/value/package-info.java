/** Single values and names: how they compare, convert and encode. */
@NullMarked
package dev.serac.format.internal.value;

import org.jspecify.annotations.NullMarked;
