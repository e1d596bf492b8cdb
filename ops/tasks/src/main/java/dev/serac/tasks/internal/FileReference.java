package dev.serac.tasks.internal;

import dev.serac.core.internal.storage.Location;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/**
 * A file as one source names it.
 *
 * @param key the same for all locations that may be one file
 */
public record FileReference(String key, String location, Kind kind, long size) {
    /** Why it is named. All but the first are candidates. */
    public enum Kind {
        KEPT,
        DATA,
        POSITION_DELETES,
        EQUALITY_DELETES,
        STATISTICS,
        /** Listed, and old enough to go. */
        OLD,
        /** Listed, and older than the table's time in the folder. */
        EARLIER,
        /** Listed, and never to go, but it may show that the folder is another's too. */
        SIGN
    }

    private static final List<Kind> KINDS = List.of(Kind.values());

    /**
     * Its key is the file's name, without case. Machines may mount or link folders differently, so paths are only compared by a
     * judge, on one of them.
     */
    public static FileReference of(String location, Location resolved, Kind kind, long size) {
        return new FileReference(Location.fileName(resolved.path()).toLowerCase(Locale.ROOT), location, kind, size);
    }

    public boolean isKept() {
        return kind == Kind.KEPT;
    }

    public void write(DataOutput out) throws IOException {
        boolean keyIsTail = location.endsWith(key);
        SpillSort.writeText(out, location);
        out.writeInt(keyIsTail ? key.length() : -1);
        if (!keyIsTail) {
            SpillSort.writeText(out, key);
        }
        out.writeByte(KINDS.indexOf(kind));
        out.writeLong(size);
    }

    public static FileReference read(DataInput in) throws IOException {
        String location = SpillSort.readText(in);
        int tail = in.readInt();
        String key = tail < 0 ? SpillSort.readText(in) : location.substring(location.length() - tail);
        return new FileReference(key, location, KINDS.get(in.readByte()), in.readLong());
    }
}
