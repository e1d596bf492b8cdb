/** What every maintenance procedure works with. */
@NullMarked
package dev.serac.maintenance.internal;

import org.jspecify.annotations.NullMarked;
