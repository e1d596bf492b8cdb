/** Statements that change rows. */
@NullMarked
package dev.serac.sql.internal.dml;

import org.jspecify.annotations.NullMarked;
