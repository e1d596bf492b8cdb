/** The forms of the Iceberg REST spec, both ways: what the client and the server share. */
@NullMarked
package dev.serac.catalog.rest.internal.wire;

import org.jspecify.annotations.NullMarked;
