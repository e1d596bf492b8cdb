/** Snapshot expiry. */
@NullMarked
package dev.serac.maintenance.internal.upkeep.expire;

import org.jspecify.annotations.NullMarked;
