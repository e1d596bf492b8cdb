package dev.serac.sql.internal.query;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;

import dev.serac.core.internal.scan.Scan;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What follows a table's name in a query: AS OF, and the options of {@code WITH (...)}.
 *
 * @param travel gives the scan of the version; null when none is chosen
 * @param range the options that give the range of {@code t.changes}
 */
record TableOptions(@Nullable Function<TableMetadata, Scan> travel, Map<String, String> range) {
    /** They say how Spark divides its work, and change no row. */
    private static final Set<String> TUNING =
            Set.of("split-size", "lookback", "file-open-cost", "vectorization-enabled", "batch-size", "locality");

    /** @param timestamp the value of its TIMESTAMP AS OF */
    static TableOptions of(Query.Table table, @Nullable Long timestamp, SessionClock clock) {
        List<Function<TableMetadata, Scan>> versions = new ArrayList<>();
        Optional.ofNullable(Sources.travel(table.version(), timestamp)).ifPresent(versions::add);
        Map<String, String> range = new HashMap<>();
        for (Map.Entry<String, String> option : table.options().entrySet()) {
            String name = option.getKey().toLowerCase(Locale.ROOT);
            String value = option.getValue();
            if (name.equals("branch")) {
                versions.add(metadata -> Scan.ofRef(metadata, Sources.refNamed(metadata, value)));
            } else if (name.equals("versionasof")) {
                versions.add(Sources.travel(value, null));
            } else if (name.equals("timestampasof")) {
                versions.add(Sources.travel(null, (Long) ValueCasts.cast(value, STRING, TIMESTAMP, clock)));
            } else if (Sources.RANGE_OPTIONS.contains(name)) {
                range.put(name, value);
            } else if (!TUNING.contains(name)) {
                throw table.at()
                        .unsupported("the table option '" + option.getKey()
                                + "'. branch, versionAsOf and timestampAsOf choose a version");
            }
        }
        if (versions.size() > 1 || (table.version() != null && timestamp != null)) {
            throw table.at().error(ErrorCode.MULTIPLE_TIME_TRAVEL_SPEC, "Choose the table's version in one way only.");
        }
        return new TableOptions(versions.isEmpty() ? null : versions.get(0), range);
    }
}
