/** The rows of a query as new data or delete files. */
@NullMarked
package dev.serac.engine.internal.write;

import org.jspecify.annotations.NullMarked;
