package dev.serac.maintenance.internal.health;

import java.util.function.Supplier;

/**
 * One step that would do a table good.
 *
 * @param procedure the procedure that does the same from SQL
 * @param files how many files it reads or, for expiry, deletes
 * @param bytes their size
 * @param cost the same in words
 * @param action takes the step, and says what came of it
 */
public record MaintenanceStep(
        String procedure, String reason, long files, long bytes, String cost, Supplier<String> action) {}
