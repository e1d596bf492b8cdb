/** Reads and writes data and delete files as rows, with no native engine. */
@NullMarked
package dev.serac.rows.internal;

import org.jspecify.annotations.NullMarked;
