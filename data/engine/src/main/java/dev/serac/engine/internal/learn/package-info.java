/** Learns from DuckDB's planner which filters reach each table of a query. */
@NullMarked
package dev.serac.engine.internal.learn;

import org.jspecify.annotations.NullMarked;
