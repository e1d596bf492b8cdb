/** What operators see: the audit log, health and metrics. */
@NullMarked
package dev.serac.server.internal.watch;

import org.jspecify.annotations.NullMarked;
