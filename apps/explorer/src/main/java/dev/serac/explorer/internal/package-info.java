/** The web explorer: its page, and the routes under {@code /explorer/}, which are private to that page. */
@NullMarked
package dev.serac.explorer.internal;

import org.jspecify.annotations.NullMarked;
