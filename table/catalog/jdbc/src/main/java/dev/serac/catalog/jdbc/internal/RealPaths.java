package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Local paths without their symbolic links. No file is opened, since closing one would drop SQLite's locks on it. */
public final class RealPaths {
    private RealPaths() {}

    /** Empty for a location that is not on this machine. */
    public static Optional<Path> local(String location) {
        try {
            return Location.parse(location).scheme().equals("file")
                    ? Optional.of(new LocalStorage().localPath(location))
                    : Optional.empty();
        } catch (InvalidInputException | UnsupportedFeatureException noPath) {
            return Optional.empty();
        }
    }

    /** With links followed as far as the absolute path exists. */
    public static Path of(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            Path parent = path.getParent();
            if (parent == null) {
                return path;
            }
            Path joined = of(parent).resolve(path.getFileName());
            Path plain = joined.normalize();
            return plain.equals(joined) ? joined : of(plain);
        }
    }

    static boolean areSame(Path first, Path second) {
        try {
            return Files.isSameFile(first, second);
        } catch (IOException absent) {
            return false;
        }
    }
}
