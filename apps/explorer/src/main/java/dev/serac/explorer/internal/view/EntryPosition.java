package dev.serac.explorer.internal.view;

/** Where a file is in a snapshot: the position of its manifest in the list, and of its entry in the manifest. */
public record EntryPosition(int manifest, int entry) {}
