package dev.serac.maintenance.internal.upkeep.adopt;

import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.engine.internal.Engine;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.rows.internal.RowFileConverter;
import dev.serac.schema.Field;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives the different schemas of some files, each with the first file that has it. */
record ReadSchemasTask(FileFormat format, List<String> files, boolean mayBeGone)
        implements Task<Map<List<Field>, String>> {

    @Override
    public Map<List<Field>, String> run(Engine engine, Progress progress) {
        Map<List<Field>, String> schemas = new LinkedHashMap<>();
        for (String file : files) {
            progress.checkNotCancelled();
            try (LocalCopy copy = format == FileFormat.PARQUET
                    ? LocalCopy.ofParquetFooter(engine.storage(), file)
                    : LocalCopy.of(engine.storage(), file)) {
                schemas.putIfAbsent(new RowFileConverter().inferFields(copy, format), file);
            } catch (NotFoundException e) {
                if (!mayBeGone) {
                    throw e;
                }
            } catch (DamagedFileException e) {
                throw new InvalidInputException(
                        file + " is not a whole " + format.extension()
                                + " file. Move it out of the folder, or start its name with an underscore.",
                        e);
            }
            progress.advance(1);
        }
        return schemas;
    }
}
