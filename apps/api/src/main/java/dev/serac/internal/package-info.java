/** The wiring behind the Java API. */
@NullMarked
package dev.serac.internal;

import org.jspecify.annotations.NullMarked;
