/** Requests to a catalog, and when they may be sent again. */
@NullMarked
package dev.serac.catalog.rest.internal.http;

import org.jspecify.annotations.NullMarked;
