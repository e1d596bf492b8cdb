/** The procedures that rewrite data files, delete files and manifests, and change no row. */
@NullMarked
package dev.serac.maintenance.internal.rewrite;

import org.jspecify.annotations.NullMarked;
