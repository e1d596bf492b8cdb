package dev.serac.engine.internal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the engine may use of the machine.
 *
 * @param memoryLimitBytes null for most of the machine's memory
 */
public record EngineSettings(@Nullable Long memoryLimitBytes, int threads, Path tempFolder) {}
