/** What it takes to run the SQL of people who may not use the machine: a screen, a locked engine, and results of bounded size. */
@NullMarked
package dev.serac.engine.internal.restricted;

import org.jspecify.annotations.NullMarked;
