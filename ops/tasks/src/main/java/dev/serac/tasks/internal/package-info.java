/** The join of file sets that expiry and orphan removal rest on. */
@NullMarked
package dev.serac.tasks.internal;

import org.jspecify.annotations.NullMarked;
