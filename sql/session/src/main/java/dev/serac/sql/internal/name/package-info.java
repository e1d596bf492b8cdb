/** From the names in a statement to catalogs, namespaces, tables and their parts. */
@NullMarked
package dev.serac.sql.internal.name;

import org.jspecify.annotations.NullMarked;
