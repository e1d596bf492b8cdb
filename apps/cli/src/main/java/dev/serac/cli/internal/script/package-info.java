/** Runs files of statements. */
@NullMarked
package dev.serac.cli.internal.script;

import org.jspecify.annotations.NullMarked;
