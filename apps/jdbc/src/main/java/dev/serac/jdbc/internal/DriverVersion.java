package dev.serac.jdbc.internal;

import static java.util.Objects.requireNonNullElse;

/** The version in the jar's manifest. */
public final class DriverVersion {
    private DriverVersion() {}

    static String version() {
        return requireNonNullElse(DriverVersion.class.getPackage().getImplementationVersion(), "0.0");
    }

    public static int part(int position) {
        return Integer.parseInt(version().split("\\D+")[position]);
    }
}
