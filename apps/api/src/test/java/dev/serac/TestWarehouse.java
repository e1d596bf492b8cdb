package dev.serac;

import dev.serac.internal.SeracBuilder;
import dev.serac.testkit.Answer;
import dev.serac.testkit.WarehouseCase;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A new warehouse for each test, with a session in the namespace {@code db}. */
abstract class TestWarehouse extends WarehouseCase {
    Serac serac;
    Session session;

    @BeforeEach
    void openWarehouse() {
        open(temp.resolve("warehouse"), builder -> {});
    }

    @AfterEach
    void closeWarehouse() {
        session.close();
        serac.close();
    }

    void reopen(Path other, Consumer<SeracBuilder> settings) {
        closeWarehouse();
        open(other, settings);
    }

    @Override
    protected Answer answer(String query) {
        return answerOf(session.sql(query));
    }

    private static Answer answerOf(Result result) {
        return new Answer(result.columns(), result.toList());
    }

    @Override
    protected void run(String script) {
        session.execute(script);
    }

    static List<String> lines(Result result) {
        return answerOf(result).lines();
    }

    private void open(Path where, Consumer<SeracBuilder> settings) {
        folder = where;
        SeracBuilder builder = new SeracBuilder(where).tempFolder(temp).notices(notice -> {});
        settings.accept(builder);
        serac = builder.open();
        session = serac.session();
        if (!serac.listNamespaces().contains("db")) {
            serac.createNamespace("db");
        }
        run("USE db");
    }
}
