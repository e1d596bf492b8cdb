/** The types of SQL, and how they meet. */
@NullMarked
package dev.serac.dialect.internal.type;

import org.jspecify.annotations.NullMarked;
