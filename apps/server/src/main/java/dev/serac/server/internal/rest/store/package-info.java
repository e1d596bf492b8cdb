/** What the REST routes keep and find: pointers, metadata files, and the outcomes of requests. */
@NullMarked
package dev.serac.server.internal.rest.store;

import org.jspecify.annotations.NullMarked;
