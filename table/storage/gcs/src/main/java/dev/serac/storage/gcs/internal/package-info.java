/** Google Cloud Storage through the JSON API, on Google's SDK. */
@NullMarked
package dev.serac.storage.gcs.internal;

import org.jspecify.annotations.NullMarked;
