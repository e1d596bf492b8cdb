/** All that both Spark's class loader and Serac's see. It uses the JDK alone. */
@NullMarked
package dev.serac.spark.internal.bridge;

import org.jspecify.annotations.NullMarked;
