/** Routes, requests, replies and errors, on Jetty. */
@NullMarked
package dev.serac.server.internal.http;

import org.jspecify.annotations.NullMarked;
