package dev.serac.spark.internal.isolated;

import dev.serac.format.internal.value.Bytes;
import dev.serac.internal.config.TableStorageConfig;
import dev.serac.tasks.internal.json.Wire;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks of one run share. It may hold secrets.
 *
 * @param witness a local folder that every executor must see; null for a table in an object store
 * @param journal null when the tasks write no files
 * @param tables those that the tasks name, as their {@link Wire} gives them
 */
record Context(
        TableStorageConfig site,
        @Nullable String witness,
        @Nullable AttemptFileLog journal,
        Bytes tables) {}
