/** The catalog port. */
@NullMarked
package dev.serac.core.internal.catalog;

import org.jspecify.annotations.NullMarked;
