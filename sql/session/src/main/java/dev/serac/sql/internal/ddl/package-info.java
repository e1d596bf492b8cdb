/** Statements that define, show and drop namespaces, tables and views. */
@NullMarked
package dev.serac.sql.internal.ddl;

import org.jspecify.annotations.NullMarked;
