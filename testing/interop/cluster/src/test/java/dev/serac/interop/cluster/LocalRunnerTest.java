package dev.serac.interop.cluster;

import dev.serac.internal.config.ConfiguredCatalogs;
import dev.serac.tasks.internal.TaskRunner;

class LocalRunnerTest extends TaskRunnerContract {
    @Override
    TaskRunner.Factory runners(ConfiguredCatalogs catalogs) {
        return TaskRunner.Factory.LOCAL;
    }
}
