package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.tasks.internal.Progress;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Asks the store for the sizes of files, one by one. */
record SizeCheck(List<Claim> claims) implements CheckTask<CheckResult> {
    record Claim(int ticket, Violation.Subject subject, String path, long size) {}

    @Override
    public CheckResult run(Storage storage, Environment environment, Progress progress) {
        CheckResult notes = new CheckResult();
        Function<Claim, Optional<Long>> ask = claim -> {
            progress.checkNotCancelled();
            Optional<Long> size = notes.reading(
                    List.of(claim.ticket()), claim.subject(), claim.path(), () -> storage.size(claim.path()));
            size.filter(actual -> actual != claim.size())
                    .ifPresent(actual -> notes.add(
                            claim.ticket(), Violation.ofSize(claim.subject(), claim.path(), actual, claim.size())));
            return size;
        };
        // A local file answers sooner than another thread would start.
        (storage.isLocal(claims.get(0).path()) ? claims.stream().map(ask) : environment.map(claims, ask))
                .forEach(size -> progress.advance(1));
        return notes;
    }
}
