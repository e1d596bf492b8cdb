package dev.serac.format.internal.manifest;

import dev.serac.error.UnsupportedFeatureException;
import java.util.Locale;

/** The encodings of data and delete files. */
public enum FileFormat {
    PARQUET,
    ORC,
    AVRO,
    PUFFIN;

    public static FileFormat of(String name) {
        try {
            return name.equals("PARQUET") ? PARQUET : valueOf(name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new UnsupportedFeatureException("Serac does not support the file format '" + name + "'.");
        }
    }

    public String extension() {
        return name().toLowerCase(Locale.ROOT);
    }
}
