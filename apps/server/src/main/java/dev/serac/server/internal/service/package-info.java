/** What routes work with. */
@NullMarked
package dev.serac.server.internal.service;

import org.jspecify.annotations.NullMarked;
