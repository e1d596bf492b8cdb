/** Table maintenance from Java. Each procedure is set up by chained calls on one thread, and then executed. */
@NullMarked
package dev.serac.maintenance;

import org.jspecify.annotations.NullMarked;
