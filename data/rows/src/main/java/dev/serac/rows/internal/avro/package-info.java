/** Rows in Avro files. */
@NullMarked
package dev.serac.rows.internal.avro;

import org.jspecify.annotations.NullMarked;
