/** The server: its settings, and its parts put together. */
@NullMarked
package dev.serac.server.internal;

import org.jspecify.annotations.NullMarked;
