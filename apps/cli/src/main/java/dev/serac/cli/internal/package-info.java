/** The command line. */
@NullMarked
package dev.serac.cli.internal;

import org.jspecify.annotations.NullMarked;
