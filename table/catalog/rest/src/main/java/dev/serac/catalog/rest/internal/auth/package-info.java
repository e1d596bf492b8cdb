/** The ways to sign in to a catalog. */
@NullMarked
package dev.serac.catalog.rest.internal.auth;

import org.jspecify.annotations.NullMarked;
