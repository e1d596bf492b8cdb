/** The catalog in a SQL database, in the table layout of Apache Iceberg's JDBC catalog. */
@NullMarked
package dev.serac.catalog.jdbc.internal;

import org.jspecify.annotations.NullMarked;
