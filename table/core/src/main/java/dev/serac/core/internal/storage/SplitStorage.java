package dev.serac.core.internal.storage;

/** One storage for what lies in a folder and another for all else, so that work can span two catalogs' stores. */
public final class SplitStorage extends RoutingStorage {
    private final Location folder;
    private final Storage inside;
    private final Storage outside;

    public SplitStorage(String folder, Storage inside, Storage outside) {
        this.folder = Location.parse(folder);
        this.inside = inside;
        this.outside = outside;
    }

    @Override
    protected Storage storeOf(String location) {
        return Location.parse(Location.child(location, "")).isUnder(folder) ? inside : outside;
    }
}
