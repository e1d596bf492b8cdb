package dev.serac.dialect.internal.function.encoding;

import dev.serac.dialect.internal.type.DataType;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How the lines of a file of CSV or JSON become rows, as Spark reads them. */
public interface RecordFormat {
    /** Takes the lines of a file's next record. Null at its end. */
    @Nullable
    String next(Iterator<String> lines);

    /** Whether the first record of each file holds no row. */
    boolean hasHeader();

    /**
     * @param first the first record, which may be a header
     * @param records all but the headers
     */
    DataType.Struct typeOf(String first, Iterator<String> records);

    /** It gives the rows of a record, each as a list of values. */
    Function<String, List<?>> reader(DataType.Struct type);
}
