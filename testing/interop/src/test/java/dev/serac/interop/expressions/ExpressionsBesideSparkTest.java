package dev.serac.interop.expressions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.Session;
import dev.serac.data.Row;
import dev.serac.interop.expressions.RandomExpressions.Generated;
import dev.serac.interop.expressions.Verdicts.Kind;
import dev.serac.interop.expressions.Verdicts.Verdict;
import dev.serac.interop.peer.SparkPeer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random expressions have Spark's types and values, and fail where Spark's do. Each seed makes a table, chooses a time zone, and gives a
 * thousand expressions. For a longer run, give {@code -Dexpressions=N} and {@code -DfirstSeed=N}.
 */
class ExpressionsBesideSparkTest {
    private static final int IN_A_QUERY = 25;
    private static final int QUERIES_A_SEED = 40;
    private static final List<String> ZONES = List.of("UTC", "America/Los_Angeles", "UTC", "Asia/Kolkata");

    private final int wanted = Integer.getInteger("expressions", 2000);
    private final Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
    private final List<String> differences = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    private SparkPeer spark;
    private String rows;
    private Verdicts verdicts;

    @Test
    void bothGiveTheSameTypesValuesAndFailures(@TempDir Path warehouse) {
        try (Serac serac = Serac.builder(warehouse)
                        .threads(1)
                        .notices(notice -> {})
                        .open();
                Session session = serac.session()) {
            serac.createNamespace("db");
            spark = SparkPeer.on(warehouse);
            spark.execute("SET spark.sql.timeType.enabled = true");
            for (long seed = Long.getLong("firstSeed", 1); compared() < wanted; seed++) {
                play(session, seed);
                System.out.println("After the seed " + seed + ": " + counts);
            }
        }
        assertThat(differences).isEmpty();
        assertThat(count(Kind.REFUSED)).as("refusals").isLessThan(wanted / 100);
        assertThat(count(Kind.FAILS_WHERE_ALLOWED))
                .as("failures where Spark gives a value")
                .isLessThan(wanted / 25);
        assertThat(count(Kind.NOT_COMPARED)).as("expressions without an answer").isLessThan(wanted / 5);
        assertThat(count(Kind.SAME_WITH_FAILURES)).as("expressions that fail").isBetween(wanted / 20, wanted / 2);
    }

    private void play(Session session, long seed) {
        RandomExpressions random = new RandomExpressions(seed);
        String setting = "SET TIME ZONE '" + ZONES.get(Math.floorMod(seed, ZONES.size())) + "'";
        spark.execute(setting);
        session.execute(setting);
        rows = random.rows();
        verdicts = new Verdicts(session, "db.t" + seed);
        session.execute("CREATE TABLE " + verdicts.table() + " TBLPROPERTIES ('format-version' = '3') AS " + rows);
        for (int query = 0; query < QUERIES_A_SEED && compared() < wanted; query++) {
            List<Generated> batch = Stream.generate(random::next)
                    .filter(expression -> seen.add(expression.sql()))
                    .limit(IN_A_QUERY)
                    .toList();
            List<Verdict> found = judged(batch);
            for (int i = 0; i < batch.size(); i++) {
                note(seed, batch.get(i), found.get(i));
            }
        }
    }

    private void note(long seed, Generated expression, Verdict verdict) {
        counts.merge(verdict.kind(), 1, Integer::sum);
        if (verdict.kind() == Kind.DIFFERENT) {
            differences.add("Seed " + seed + ": " + smallest(expression, verdict));
            System.out.println(differences.get(differences.size() - 1));
        } else if (verdict.kind() == Kind.REFUSED) {
            System.out.println("Refused: " + verdict.reason() + " In " + expression.sql());
        }
    }

    /** The innermost part that differs, with the columns that it names. */
    private String smallest(Generated expression, Verdict verdict) {
        List<Verdict> ofParts = expression.parts().isEmpty() ? List.of() : judged(expression.parts());
        for (int i = 0; i < ofParts.size(); i++) {
            if (ofParts.get(i).kind() == Kind.DIFFERENT) {
                return smallest(expression.parts().get(i), ofParts.get(i));
            }
        }
        List<String> inputs = Stream.concat(
                        expression.parts().stream().map(Generated::sql),
                        Stream.of(expression.sql().split("\\W+"))
                                .filter(word -> word.matches("[a-z]+\\d+") && rows.contains(" " + word)))
                .distinct()
                .toList();
        StringBuilder text = new StringBuilder(expression.sql() + "\n    " + verdict.reason());
        spark.evaluate(rows, inputs)
                .forEach(input -> text.append("\n    ")
                        .append(input.sql())
                        .append(": ")
                        .append(Row.of(input.values().toArray())));
        return text.toString();
    }

    private List<Verdict> judged(List<Generated> expressions) {
        return verdicts.of(
                spark.evaluate(rows, expressions.stream().map(Generated::sql).toList()));
    }

    private int compared() {
        return count(Kind.SAME) + count(Kind.SAME_WITH_FAILURES) + count(Kind.DIFFERENT);
    }

    private int count(Kind kind) {
        return counts.getOrDefault(kind, 0);
    }
}
