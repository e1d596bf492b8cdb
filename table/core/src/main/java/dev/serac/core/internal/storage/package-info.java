/** Where files live: the storage port, its router, local storage, and the names of new files. */
@NullMarked
package dev.serac.core.internal.storage;

import org.jspecify.annotations.NullMarked;
