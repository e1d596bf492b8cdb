/** What the procedures that keep a table's files share: which files it reaches, and when two names are one file. */
@NullMarked
package dev.serac.maintenance.internal.upkeep;

import org.jspecify.annotations.NullMarked;
