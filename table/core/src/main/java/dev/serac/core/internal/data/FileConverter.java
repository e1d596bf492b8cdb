package dev.serac.core.internal.data;

import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.schema.Field;
import java.nio.file.Path;
import java.util.List;

/** Bridges between the Parquet that the vectorised engine handles and every other kind of data file. Rows keep their order. Thread-safe. */
public interface FileConverter {
    /**
     * Copies a data or delete file of any format to Parquet. The copy has those of the wanted fields that the source has,
     * at any depth, with their ids and in the wanted types. It has all rows even when the source has none of the fields.
     *
     * @param mapping gives ids to a source that has none
     * @return whether it escaped a string that is not UTF-8
     */
    boolean toParquet(LocalCopy source, FileFormat format, List<Field> wanted, NameMapping mapping, Path target);

    /**
     * Copies the engine's Parquet to a file as the spec demands it, in the format and with the tuning that the table asks for.
     * The source has the spec's columns by id, except those of type unknown. It holds fixed values and shapes as plain binary.
     *
     * @param escaped whether its strings may come from a copy that has escapes, which become their bytes again
     */
    FileSummary fromParquet(Path source, WriteSpec spec, boolean escaped, Path target);
}
