package dev.serac.maintenance.internal.upkeep;

import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;

/** What file-keeping needs to know of a live entry. Deletion vectors that share a Puffin file give one each. */
public record TrackedFile(String path, FileContent content, FileFormat format, long sizeInBytes, long recordCount) {}
