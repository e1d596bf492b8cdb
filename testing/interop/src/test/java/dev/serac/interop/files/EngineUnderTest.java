package dev.serac.interop.files;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.data.DataEngine;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.EngineSettings;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.rows.internal.RowFileConverter;
import dev.serac.rows.internal.RowsEngine;
import java.nio.file.Path;

/** Serac's data engines. Every test here runs with each. */
enum EngineUnderTest {
    ROWS {
        @Override
        DataEngine open(Storage storage, Environment environment, Path scratch) {
            return new RowsEngine(storage, environment);
        }
    },
    DUCKDB {
        @Override
        DataEngine open(Storage storage, Environment environment, Path scratch) {
            return new DuckDbDataEngine(
                    new Engine(new EngineSettings(null, 2, scratch), storage, new RowFileConverter(), environment));
        }
    };

    /** The caller closes the {@link Engine} behind a {@link DuckDbDataEngine}. */
    abstract DataEngine open(Storage storage, Environment environment, Path scratch);
}
