package dev.serac.format.internal.manifest;

/** What a file in a manifest holds. */
public enum FileContent {
    DATA(0),
    POSITION_DELETES(1),
    EQUALITY_DELETES(2);

    private final int id;

    FileContent(int id) {
        this.id = id;
    }

    public int id() {
        return id;
    }
}
