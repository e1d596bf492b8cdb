/** Text to trees. */
@NullMarked
package dev.serac.dialect.internal.parse;

import org.jspecify.annotations.NullMarked;
