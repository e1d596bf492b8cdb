/** What scripts declare and run beside queries: variables, SQL functions and EXECUTE IMMEDIATE. */
@NullMarked
package dev.serac.sql.internal.script;

import org.jspecify.annotations.NullMarked;
