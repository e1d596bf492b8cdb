/** The port to the engine that reads and writes rows, and the delete files that need none. */
@NullMarked
package dev.serac.core.internal.data;

import org.jspecify.annotations.NullMarked;
