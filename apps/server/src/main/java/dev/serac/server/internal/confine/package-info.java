/** Which folders are a table's own, and the checks that keep the server inside them. */
@NullMarked
package dev.serac.server.internal.confine;

import org.jspecify.annotations.NullMarked;
