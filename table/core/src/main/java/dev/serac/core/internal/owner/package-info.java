/** Which files a table may delete. */
@NullMarked
package dev.serac.core.internal.owner;

import org.jspecify.annotations.NullMarked;
