package dev.serac.verify.internal;

import dev.serac.error.CancelledException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import dev.serac.tasks.internal.json.Portable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** What one piece of work came upon. It names snapshots by tickets, whose meaning only the verifier knows. */
final class CheckResult implements Portable {
    static final String GAVE_UP = "More files were left out, since the store keeps failing.";

    /** After so many failures of the store, a task stops asking it. */
    private static final int PATIENCE = 8;

    record Noted(int ticket, Violation fault) {}

    private final List<Noted> faults = new ArrayList<>();
    private final Set<String> unchecked = new TreeSet<>();
    private int failures;

    synchronized void add(int ticket, Violation fault) {
        faults.add(new Noted(ticket, fault));
    }

    /** Does work on a file. It gives nothing if the file is missing or unreadable, or if the store does not say. */
    <T> Optional<T> reading(List<Integer> tickets, Violation.Subject subject, String file, Supplier<T> work) {
        Violation fault;
        try {
            if (failures() >= PATIENCE) {
                skip(GAVE_UP, false);
                return Optional.empty();
            }
            return Optional.of(work.get());
        } catch (StorageException e) {
            skip(String.valueOf(e.getMessage()), true);
            return Optional.empty();
        } catch (NotFoundException e) {
            fault = new Violation(Rule.FILE_EXISTS, subject, file, "the " + subject + " does not exist");
        } catch (DamagedFileException e) {
            fault = new Violation(Rule.FILE_READABLE, subject, file, e.problem());
        } catch (CancelledException e) {
            throw e;
        } catch (SeracException e) {
            // Serac lacks something, or may not go there, which says nothing about the file.
            skip(file + ": " + e.getMessage(), false);
            return Optional.empty();
        } catch (RuntimeException e) {
            // Bad bytes can make a library throw anything, and one file must not end the run.
            skip(file + ": checking it failed with " + e + ".", false);
            return Optional.empty();
        }
        for (int ticket : tickets) {
            add(ticket, fault);
        }
        return Optional.empty();
    }

    synchronized List<Noted> faults() {
        return List.copyOf(faults);
    }

    synchronized List<String> unchecked() {
        return List.copyOf(unchecked);
    }

    synchronized int failures() {
        return failures;
    }

    private synchronized void skip(String reason, boolean failed) {
        unchecked.add(reason);
        failures += failed ? 1 : 0;
    }
}
