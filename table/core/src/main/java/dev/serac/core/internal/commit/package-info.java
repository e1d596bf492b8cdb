/** Changes, their conflict rules, and the loop that commits them. */
@NullMarked
package dev.serac.core.internal.commit;

import org.jspecify.annotations.NullMarked;
