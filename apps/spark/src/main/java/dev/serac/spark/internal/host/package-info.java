/** The side that Spark's class loader runs. It knows Spark and the bridge, and nothing else of Serac. */
@NullMarked
package dev.serac.spark.internal.host;

import org.jspecify.annotations.NullMarked;
