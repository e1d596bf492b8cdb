/** Expressions and plans with resolved names and types. */
@NullMarked
package dev.serac.dialect.internal.typed;

import org.jspecify.annotations.NullMarked;
