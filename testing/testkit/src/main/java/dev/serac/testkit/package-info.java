/** Fixtures that the tests of several modules use. */
@NullMarked
package dev.serac.testkit;

import org.jspecify.annotations.NullMarked;
