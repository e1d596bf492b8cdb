/** Import: works out how to read the files, writes data files from them, and commits. */
@NullMarked
package dev.serac.transfer.internal;

import org.jspecify.annotations.NullMarked;
