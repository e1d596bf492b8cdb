/** The join of file sets that expiry and orphan removal rest on. */
@NullMarked
package dev.serac.maintenance.internal.sieve;

import org.jspecify.annotations.NullMarked;
