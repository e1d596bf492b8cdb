/** Manifests, manifest lists, and the files that they track. */
@NullMarked
package dev.serac.format.internal.manifest;

import org.jspecify.annotations.NullMarked;
