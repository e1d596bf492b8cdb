package dev.serac;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One commit of a table. The operation is {@code append}, {@code overwrite}, {@code delete} or {@code replace}. */
public record SnapshotInfo(
        long id,
        @Nullable Long parentId,
        long sequenceNumber,
        Instant committedAt,
        @Nullable String operation,
        Map<String, String> summary) {}
