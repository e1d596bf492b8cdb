/** Statements as they were written. */
@NullMarked
package dev.serac.dialect.internal.tree;

import org.jspecify.annotations.NullMarked;
