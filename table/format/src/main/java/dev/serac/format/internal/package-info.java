/** What all parts of the format share. */
@NullMarked
package dev.serac.format.internal;

import org.jspecify.annotations.NullMarked;
