/** Runs Spark for the tests beside other engines. */
@NullMarked
package dev.serac.peer.spark;

import org.jspecify.annotations.NullMarked;
