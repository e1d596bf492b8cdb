/** What each function, operator and cast means. */
@NullMarked
package dev.serac.dialect.internal.function;

import org.jspecify.annotations.NullMarked;
