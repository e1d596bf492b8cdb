/** A bounded local copy of the parts of remote files that work has needed. */
@NullMarked
package dev.serac.engine.internal.cache;

import org.jspecify.annotations.NullMarked;
