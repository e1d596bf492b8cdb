/** The JSON form of tasks and their results. */
@NullMarked
package dev.serac.maintenance.internal.wire;

import org.jspecify.annotations.NullMarked;
