package dev.serac.sql.internal.ddl;

import dev.serac.core.internal.commit.RefChanges;
import dev.serac.dialect.internal.syntax.Cursor;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The forms of ALTER TABLE for branches and tags. */
final class AlterRefs {
    private AlterRefs() {}

    static Optional<AlterTable.Alteration> parse(Cursor in) {
        int start = in.position();
        RefChanges.Mode mode = in.accept("CREATE", "OR", "REPLACE")
                ? RefChanges.Mode.CREATE_OR_REPLACE
                : in.accept("CREATE") ? RefChanges.Mode.CREATE : in.accept("REPLACE") ? RefChanges.Mode.REPLACE : null;
        if ((mode == null && !in.accept("DROP")) || !in.acceptAny("BRANCH", "TAG")) {
            in.rewind(start);
            return Optional.empty();
        }
        boolean isBranch = in.peek(-1).is("BRANCH");
        if (mode == null) {
            boolean ifExists = in.accept("IF", "EXISTS");
            return Optional.of(AlterTable.Alteration.of(RefChanges.drop(in.name(), isBranch, ifExists)));
        }
        boolean ifAbsent = mode == RefChanges.Mode.CREATE && in.accept("IF", "NOT", "EXISTS");
        String name = in.name();
        Long snapshotId = in.accept("AS", "OF", "VERSION") ? in.wholeNumber() : null;
        return Optional.of(AlterTable.Alteration.of(RefChanges.define(
                name,
                isBranch,
                snapshotId,
                retention(in, isBranch),
                ifAbsent ? RefChanges.Mode.CREATE_IF_ABSENT : mode)));
    }

    private static RefChanges.Retention retention(Cursor in, boolean isBranch) {
        Long refAge = in.accept("RETAIN") ? millis(in) : null;
        if (!isBranch || !in.accept("WITH", "SNAPSHOT", "RETENTION")) {
            return new RefChanges.Retention(refAge, null, null);
        }
        Integer snapshots = in.peek(1).is("SNAPSHOTS") ? in.smallNumber() : null;
        in.accept("SNAPSHOTS");
        return new RefChanges.Retention(refAge, snapshots, snapshots != null && in.atEnd() ? null : millis(in));
    }

    private static long millis(Cursor in) {
        long count = in.smallNumber();
        TimeUnit unit = in.acceptAny("DAYS", "DAY")
                ? TimeUnit.DAYS
                : in.acceptAny("HOURS", "HOUR")
                        ? TimeUnit.HOURS
                        : in.acceptAny("MINUTES", "MINUTE") ? TimeUnit.MINUTES : null;
        if (unit == null) {
            throw in.expected("DAYS, HOURS or MINUTES");
        }
        return unit.toMillis(count);
    }
}
