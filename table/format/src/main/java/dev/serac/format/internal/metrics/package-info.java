/** Column statistics of data and delete files. */
@NullMarked
package dev.serac.format.internal.metrics;

import org.jspecify.annotations.NullMarked;
