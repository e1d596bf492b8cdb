/** JSON as plain maps and lists, which starts faster than data binding. */
@NullMarked
package dev.serac.format.internal.json;

import org.jspecify.annotations.NullMarked;
