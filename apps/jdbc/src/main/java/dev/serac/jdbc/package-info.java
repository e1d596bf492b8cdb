/** The JDBC driver, for URLs that start with {@code jdbc:serac:}. */
@NullMarked
package dev.serac.jdbc;

import org.jspecify.annotations.NullMarked;
