/** Real services on loopback, for tests and benchmarks. Each starts on first use and ends with the JVM. */
@NullMarked
package dev.serac.services;

import org.jspecify.annotations.NullMarked;
