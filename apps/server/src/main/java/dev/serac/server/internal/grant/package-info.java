/** Who is calling, and what a grant allows. */
@NullMarked
package dev.serac.server.internal.grant;

import org.jspecify.annotations.NullMarked;
