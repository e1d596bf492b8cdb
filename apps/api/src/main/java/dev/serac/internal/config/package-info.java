/** Which catalogs there are, and how each is opened. */
@NullMarked
package dev.serac.internal.config;

import org.jspecify.annotations.NullMarked;
