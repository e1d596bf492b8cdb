/** Values to and from JSON, CSV and variants, as Spark reads and writes them. */
@NullMarked
package dev.serac.dialect.internal.function.encoding;

import org.jspecify.annotations.NullMarked;
