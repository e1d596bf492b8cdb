/** Table and view metadata, its JSON, and the properties that it holds. */
@NullMarked
package dev.serac.format.internal.metadata;

import org.jspecify.annotations.NullMarked;
