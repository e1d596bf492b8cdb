/** Short-lived storage credentials for one table. */
@NullMarked
package dev.serac.server.internal.credentials;

import org.jspecify.annotations.NullMarked;
