/** Values as files spell them, and their exact conversion to a column's type. */
@NullMarked
package dev.serac.transfer.internal.value;

import org.jspecify.annotations.NullMarked;
