/** Tokens, and the means to parse them. It is written by hand, since a generated parser is slow to start. */
@NullMarked
package dev.serac.dialect.internal.syntax;

import org.jspecify.annotations.NullMarked;
