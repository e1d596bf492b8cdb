/** What the functions on text and bytes do to one value, in plain Java. */
@NullMarked
package dev.serac.dialect.internal.function.text;

import org.jspecify.annotations.NullMarked;
