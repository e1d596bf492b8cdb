/** CALL, and the procedures that it runs. */
@NullMarked
package dev.serac.sql.internal.call;

import org.jspecify.annotations.NullMarked;
