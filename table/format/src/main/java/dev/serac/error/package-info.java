/** The errors that Serac reports to its users. */
@NullMarked
package dev.serac.error;

import org.jspecify.annotations.NullMarked;
