/** The vectorised engine: DuckDB instances, and the workspaces that statements run in. */
@NullMarked
package dev.serac.engine.internal;

import org.jspecify.annotations.NullMarked;
