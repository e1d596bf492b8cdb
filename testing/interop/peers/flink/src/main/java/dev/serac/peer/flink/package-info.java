/** Runs Flink for the tests beside other engines. */
@NullMarked
package dev.serac.peer.flink;

import org.jspecify.annotations.NullMarked;
