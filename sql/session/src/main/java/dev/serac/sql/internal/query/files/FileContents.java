package dev.serac.sql.internal.query.files;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.sql.internal.Execution;
import java.nio.file.Path;
import java.util.List;

/** Reads the files of one format. */
interface FileContents {
    /** The columns that the files have. */
    DataType.Struct typeOf(Execution execution, List<Path> files);

    /** A query for some columns of a type, by their positions in it, and then for the position of each row's file. */
    String select(Execution execution, List<Path> files, DataType.Struct type, List<Integer> wanted);
}
