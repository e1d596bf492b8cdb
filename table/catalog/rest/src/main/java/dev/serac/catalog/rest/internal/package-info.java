/** The client of a REST catalog. */
@NullMarked
package dev.serac.catalog.rest.internal;

import org.jspecify.annotations.NullMarked;
