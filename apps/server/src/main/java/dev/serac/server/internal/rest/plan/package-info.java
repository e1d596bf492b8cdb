/** Scan planning for clients. */
@NullMarked
package dev.serac.server.internal.rest.plan;

import org.jspecify.annotations.NullMarked;
