package dev.serac.dialect.internal.function;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.dialect.internal.BareSession;
import dev.serac.error.SeracException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever its arguments, a call is refused, or becomes SQL that DuckDB understands. For a longer run, give {@code -Druns=N}. */
class AnyArgumentsTest {
    private static final List<String> VALUES = List.of(
            ("NULL; true; 0; 1; -1; 2Y; 3L; 0.5; 1e0; 1F; ''; 'a'; '1'; '$'; 'a INT'; 'day'; '1 day'; X'ff'; DATE'2024-02-29';"
                            + " TIME'01:00:00'; TIMESTAMP'2024-02-29 01:00:00'; TIMESTAMP_NTZ'2024-02-29 01:00:00'; INTERVAL '1' DAY; INTERVAL '1' YEAR;"
                            + " make_interval(1); array(); array(1, NULL); array('a'); array(0.5D); array(array(1)); array(struct(1, 2)); map(); map('a', 'b');"
                            + " map(1, array(1)); struct(); named_struct('a', NULL); parse_json('[1]'); array(parse_json('1'))")
                    .split("; "));
    private static final List<String> LAMBDAS =
            List.of("x -> x", "(x, y) -> y", "x -> true", "(x, y) -> 1", "(x, y, z) -> z");
    private static final Pattern NOT_UNDERSTOOD =
            Pattern.compile("(Binder|Parser|Catalog|INTERNAL|Not implemented) Error");

    @Test
    void aCallIsRefusedOrUnderstood() throws SQLException {
        List<String> names = Functions.names().values().stream()
                .flatMap(List::stream)
                .filter(name -> name.matches("[a-z]\\w*"))
                .toList();
        Random random = new Random(1);
        Map<String, String> faults = new TreeMap<>();
        int runs = Integer.getInteger("runs", 4000);
        int answered = 0;
        try (BareSession session = new BareSession()) {
            for (int run = 0; run < runs; run++) {
                String name = names.get(run % names.size());
                String query = query(name, random);
                try {
                    session.run(query);
                    answered++;
                } catch (RuntimeException failure) {
                    String message = String.valueOf(failure.getMessage());
                    if (!(failure instanceof SeracException)
                            || NOT_UNDERSTOOD.matcher(message).find()) {
                        faults.putIfAbsent(
                                name,
                                query + ": "
                                        + failure.toString().lines().findFirst().orElseThrow() + "\n");
                    }
                }
            }
        }
        assertThat(faults.values()).isEmpty();
        assertThat(answered).isGreaterThan(runs / 20);
    }

    private static String query(String name, Random random) {
        List<String> values = random.ints(
                        List.of(0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4).get(random.nextInt(12)), 0, VALUES.size())
                .mapToObj(VALUES::get)
                .toList();
        String arguments = IntStream.range(0, values.size())
                .mapToObj(i -> i > 0 && random.nextInt(8) == 0
                        ? LAMBDAS.get(random.nextInt(LAMBDAS.size()))
                        : random.nextBoolean() ? values.get(i) : "col" + (i + 2))
                .collect(joining(", "));
        Functions.Kind kind = Functions.kindOf(name).orElseThrow();
        boolean overWindow =
                kind == Functions.Kind.WINDOW || (kind == Functions.Kind.AGGREGATE && random.nextInt(3) == 0);
        return "SELECT " + name + "(" + arguments + ")" + (overWindow ? " OVER (ORDER BY col1)" : "")
                + " FROM VALUES (0" + values.stream().map(value -> ", " + value).collect(joining()) + ")";
    }
}
