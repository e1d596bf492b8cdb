/** The side that Serac's own class loader runs, on the driver and on executors. It knows Spark only through the bridge. */
@NullMarked
package dev.serac.spark.internal.isolated;

import org.jspecify.annotations.NullMarked;
