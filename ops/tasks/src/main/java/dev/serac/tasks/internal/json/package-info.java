/** The JSON form of tasks and their results. */
@NullMarked
package dev.serac.tasks.internal.json;

import org.jspecify.annotations.NullMarked;
