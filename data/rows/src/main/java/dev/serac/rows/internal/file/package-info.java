/** What all file formats share: projection, checks and statistics. */
@NullMarked
package dev.serac.rows.internal.file;

import org.jspecify.annotations.NullMarked;
