/** A real browser for tests and benchmarks. */
@NullMarked
package dev.serac.browser;

import org.jspecify.annotations.NullMarked;
