package dev.serac.sql.internal;

import dev.serac.testkit.Answer;
import dev.serac.testkit.WarehouseCase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A new warehouse for each test, with a session in the namespace {@code db}. */
abstract class SessionCase extends WarehouseCase {
    SqlWarehouse serac;
    TestSession session;

    @BeforeEach
    void openWarehouse() {
        open(temp.resolve("warehouse"), builder -> {});
    }

    @AfterEach
    void closeWarehouse() {
        session.close();
        serac.close();
    }

    void reopen(Path other, Consumer<SqlWarehouse.Builder> settings) {
        closeWarehouse();
        open(other, settings);
    }

    @Override
    protected void run(String script) {
        session.execute(script);
    }

    @Override
    protected Answer answer(String query) {
        return session.sql(query);
    }

    static List<String> lines(Answer answer) {
        return answer.lines();
    }

    private void open(Path where, Consumer<SqlWarehouse.Builder> settings) {
        folder = where;
        SqlWarehouse.Builder builder = new SqlWarehouse.Builder(where, temp);
        settings.accept(builder);
        serac = builder.open();
        session = serac.session();
        if (!serac.get("local").namespaceExists(List.of("db"))) {
            serac.get("local").createNamespace(List.of("db"), Map.of());
        }
        run("USE db");
    }
}
