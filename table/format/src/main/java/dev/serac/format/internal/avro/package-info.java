/** The Avro container, decoded in place so that planning can skip what it does not need. */
@NullMarked
package dev.serac.format.internal.avro;

import org.jspecify.annotations.NullMarked;
