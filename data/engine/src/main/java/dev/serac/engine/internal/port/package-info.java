/** The engine as the table format sees it. */
@NullMarked
package dev.serac.engine.internal.port;

import org.jspecify.annotations.NullMarked;
