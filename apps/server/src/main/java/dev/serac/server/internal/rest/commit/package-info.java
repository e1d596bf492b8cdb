/** How commits to tables wait for each other and land. */
@NullMarked
package dev.serac.server.internal.rest.commit;

import org.jspecify.annotations.NullMarked;
