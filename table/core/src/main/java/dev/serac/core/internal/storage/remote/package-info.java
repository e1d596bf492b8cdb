/** What all object stores share: retries, writes that never replace, bulk deletes, paging and the wording of failures. */
@NullMarked
package dev.serac.core.internal.storage.remote;

import org.jspecify.annotations.NullMarked;
