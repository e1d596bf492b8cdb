/** Filters bound to field ids, and what they prove about files. */
@NullMarked
package dev.serac.format.internal.expr;

import org.jspecify.annotations.NullMarked;
