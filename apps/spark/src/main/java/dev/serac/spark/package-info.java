/** Serac on a Spark cluster. */
@NullMarked
package dev.serac.spark;

import org.jspecify.annotations.NullMarked;
