/** Who a caller is, and what it may do. */
@NullMarked
package dev.serac.server.internal.access;

import org.jspecify.annotations.NullMarked;
