/** Rows as text. */
@NullMarked
package dev.serac.cli.internal.output;

import org.jspecify.annotations.NullMarked;
