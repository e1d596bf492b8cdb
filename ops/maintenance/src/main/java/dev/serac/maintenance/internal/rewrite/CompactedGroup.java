package dev.serac.maintenance.internal.rewrite;

import dev.serac.format.internal.manifest.ContentFile;
import java.util.List;

/** A finished compaction task, with the files that it wrote. */
record CompactedGroup(CompactionTask task, List<ContentFile> outputs) {}
