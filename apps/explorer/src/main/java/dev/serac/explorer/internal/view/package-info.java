/**
 * Turns a table into the JSON of each view. Ids and values are text, since a browser's numbers would round them. Stored
 * fields go by their names in the spec.
 */
@NullMarked
package dev.serac.explorer.internal.view;

import org.jspecify.annotations.NullMarked;
