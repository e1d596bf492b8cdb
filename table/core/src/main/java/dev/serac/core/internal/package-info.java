/** What every part of a running Serac shares. */
@NullMarked
package dev.serac.core.internal;

import org.jspecify.annotations.NullMarked;
