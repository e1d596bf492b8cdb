/** Rules and encodings of schemas, transforms and name mappings. */
@NullMarked
package dev.serac.format.internal.schema;

import org.jspecify.annotations.NullMarked;
