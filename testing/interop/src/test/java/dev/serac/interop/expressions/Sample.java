package dev.serac.interop.expressions;

import dev.serac.Serac;
import dev.serac.Session;
import dev.serac.data.Row;
import dev.serac.interop.expressions.RandomExpressions.Generated;
import dev.serac.interop.expressions.Verdicts.Kind;
import dev.serac.interop.expressions.Verdicts.Verdict;
import dev.serac.interop.peer.SparkPeer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What one seed gives: a table, a time zone and expressions. */
record Sample(long seed, String rows, List<Generated> expressions) {
    private static final int SIZE = 800;
    private static final int IN_A_QUERY = 40;
    private static final List<String> ZONES = List.of("UTC", "America/Los_Angeles", "UTC", "Asia/Kolkata");

    /** @param seen the expressions of earlier samples, since the short ones come up again and again */
    static Sample of(long seed, Set<String> seen) {
        RandomExpressions random = new RandomExpressions(seed);
        return new Sample(
                seed,
                random.rows(),
                Stream.generate(random::next)
                        .limit(SIZE)
                        .filter(expression -> seen.add(expression.sql()))
                        .toList());
    }

    /** A verdict for each expression. */
    List<Verdict> play(Serac serac, Path warehouse) {
        int zone = Math.floorMod(seed, ZONES.size());
        String setting = "SET TIME ZONE '" + ZONES.get(zone) + "'";
        // Each catalog has a session of its own.
        SparkPeer spark = SparkPeer.on(warehouse, "zone" + zone);
        spark.execute(setting, "SET spark.sql.timeType.enabled = true");
        try (Session session = serac.session()) {
            Verdicts verdicts = new Verdicts(session, "db.t" + seed);
            session.execute(setting + "; CREATE TABLE " + verdicts.table()
                    + " TBLPROPERTIES ('format-version' = '3') AS " + rows);
            List<Verdict> all = new ArrayList<>();
            while (all.size() < expressions.size()) {
                List<Generated> batch =
                        expressions.subList(all.size(), Math.min(all.size() + IN_A_QUERY, expressions.size()));
                for (Verdict verdict : judged(batch, spark, verdicts)) {
                    Generated expression = expressions.get(all.size());
                    all.add(new Verdict(
                            verdict.kind(),
                            "Seed " + seed + ": "
                                    + (verdict.kind() == Kind.DIFFERENT
                                            ? smallest(expression, verdict, spark, verdicts)
                                            : verdict.reason() + " In " + expression.sql())));
                }
            }
            return all;
        }
    }

    /** The innermost part that differs, with the values of its parts and columns. */
    private String smallest(Generated expression, Verdict verdict, SparkPeer spark, Verdicts verdicts) {
        List<Verdict> ofParts = judged(expression.parts(), spark, verdicts);
        for (int i = 0; i < ofParts.size(); i++) {
            if (ofParts.get(i).kind() == Kind.DIFFERENT) {
                return smallest(expression.parts().get(i), ofParts.get(i), spark, verdicts);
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

    private List<Verdict> judged(List<Generated> batch, SparkPeer spark, Verdicts verdicts) {
        return verdicts.of(
                spark.evaluate(rows, batch.stream().map(Generated::sql).toList()));
    }
}
