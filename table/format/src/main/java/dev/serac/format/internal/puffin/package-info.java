/** Puffin files, and the deletion vectors in them. */
@NullMarked
package dev.serac.format.internal.puffin;

import org.jspecify.annotations.NullMarked;
