/** Sessions, and the running of one statement. */
@NullMarked
package dev.serac.sql.internal;

import org.jspecify.annotations.NullMarked;
