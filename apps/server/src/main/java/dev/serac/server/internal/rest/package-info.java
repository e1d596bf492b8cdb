/** The routes of the Iceberg REST spec. */
@NullMarked
package dev.serac.server.internal.rest;

import org.jspecify.annotations.NullMarked;
