/** Replies, and the errors that become replies. */
@NullMarked
package dev.serac.server.internal.reply;

import org.jspecify.annotations.NullMarked;
