/** Files outside tables, read as Spark reads them. */
@NullMarked
package dev.serac.sql.internal.query.files;

import org.jspecify.annotations.NullMarked;
