/** Works out the columns and types of an import from its files. */
@NullMarked
package dev.serac.transfer.internal.plan;

import org.jspecify.annotations.NullMarked;
