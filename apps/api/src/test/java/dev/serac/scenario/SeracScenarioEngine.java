package dev.serac.scenario;

import dev.serac.Result;
import dev.serac.Serac;
import dev.serac.Session;
import dev.serac.error.SeracException;
import dev.serac.testkit.Answer;
import dev.serac.testkit.ScenarioEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Serac in this process, through its public API. */
public final class SeracScenarioEngine implements ScenarioEngine, AutoCloseable {
    private final Serac serac;

    public SeracScenarioEngine(Path warehouse) {
        this(Serac.builder(warehouse));
    }

    public SeracScenarioEngine(Serac.Builder settings) {
        this(settings.catalog("prod").notices(notice -> {}).open());
    }

    /** @param serac with the default catalog {@code prod}; it is closed with this */
    public SeracScenarioEngine(Serac serac) {
        this.serac = serac;
    }

    @Override
    public List<List<Object>> run(List<String> statements) {
        try (Session session = serac.session()) {
            List<List<Object>> rows = new ArrayList<>();
            statements.forEach(statement -> rows.addAll(rowsOf(session.sql(statement))));
            return rows;
        } catch (SeracException e) {
            throw new Refused(e.getMessage(), e);
        }
    }

    /** Verifies the tables that a scenario has left. */
    public void assertSound(String namespace) {
        Soundness.assertAllSound(serac, namespace);
    }

    @Override
    public void close() {
        serac.close();
    }

    /** Reads all of a result, and closes it. */
    public static List<List<Object>> rowsOf(Result result) {
        return new Answer(result.columns(), result.toList()).plain();
    }
}
