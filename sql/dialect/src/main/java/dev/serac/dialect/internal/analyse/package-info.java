/** Trees to typed plans. */
@NullMarked
package dev.serac.dialect.internal.analyse;

import org.jspecify.annotations.NullMarked;
