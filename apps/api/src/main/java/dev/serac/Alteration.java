package dev.serac;

import dev.serac.schema.Field;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import dev.serac.schema.Type;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Changes to a table's definition and references, which land in order as one commit. Nested columns are named with dots. */
public interface Alteration {
    Alteration addColumn(Field column);

    /** Adds to a struct, or to a list or map of structs. */
    Alteration addColumn(String parent, Field column);

    Alteration dropColumn(String column);

    Alteration renameColumn(String column, String newName);

    Alteration moveFirst(String column);

    Alteration moveAfter(String column, String other);

    /** Only the promotions that the spec allows. */
    Alteration setType(String column, Type type);

    Alteration setRequired(String column, boolean required);

    Alteration setComment(String column, @Nullable String comment);

    /** For rows written from now on. */
    Alteration setDefault(String column, @Nullable Object value);

    Alteration setIdentifiers(String... columns);

    Alteration addPartitionField(Term term);

    Alteration addPartitionField(Term term, String name);

    /** The term is the field's transform and column or, as an identity, its name. */
    Alteration dropPartitionField(Term term);

    Alteration replacePartitionField(Term old, Term replacement);

    /** No keys make the table unsorted. */
    Alteration sortBy(SortKey... keys);

    /** Setting {@code format-version} upgrades the table. */
    Alteration setProperty(String key, String value);

    Alteration unsetProperty(String key);

    /** At the current snapshot. */
    Alteration createBranch(String name);

    Alteration createBranch(String name, long snapshotId);

    /** At the current snapshot. */
    Alteration createTag(String name);

    Alteration createTag(String name, long snapshotId);

    /** How old the snapshot of a branch or tag may get before expiry removes the reference. */
    Alteration retainRef(String name, Duration maxAge);

    /** How much of a branch's history expiry keeps. */
    Alteration retainSnapshots(String branch, int atLeast, Duration maxAge);

    Alteration dropBranch(String name);

    Alteration dropTag(String name);

    /** To an ancestor of the current snapshot. */
    Alteration rollbackTo(long snapshotId);

    Alteration rollbackTo(Instant time);

    /** To any snapshot. */
    Alteration setCurrentSnapshot(long snapshotId);

    Alteration fastForward(String branch, String to);

    Alteration cherryPick(long snapshotId);

    /** Cherry-picks the snapshot that was staged under a write-audit-publish id. */
    Alteration publish(String wapId);

    void commit();
}
