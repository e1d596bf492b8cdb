/** Azure's storage accounts through the Blob API, on the Azure SDK. */
@NullMarked
package dev.serac.storage.azure.internal;

import org.jspecify.annotations.NullMarked;
