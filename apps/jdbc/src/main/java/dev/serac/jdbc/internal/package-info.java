/**
 * Tools call the driver's objects by reflection. So their classes are public, and the methods of the metadata are in classes,
 * where SQLLine looks for them.
 */
@NullMarked
package dev.serac.jdbc.internal;

import org.jspecify.annotations.NullMarked;
