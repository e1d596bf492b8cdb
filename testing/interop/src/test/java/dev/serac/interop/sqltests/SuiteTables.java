package dev.serac.interop.sqltests;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** The tables that Spark's runner makes before it plays the suite. */
final class SuiteTables {
    static final List<String> NAMES = List.of("testdata", "arraydata", "mapdata", "aggtest", "onek", "tenk1");

    private static final List<String> NUMBERS = List.of(
            "unique1 unique2 two four ten twenty hundred thousand twothousand fivethous tenthous odd even".split(" "));

    private SuiteTables() {}

    static String create(String table) {
        return "CREATE TABLE " + table + " AS "
                + switch (table) {
                    case "testdata" -> "SELECT int(id) AS key, string(id) AS value FROM range(1, 101)";
                    case "arraydata" ->
                        "SELECT a AS arraycol, array(a) AS nestedarraycol FROM VALUES array(1, 2, 3), array(2, 3, 4) t(a)";
                    case "mapdata" ->
                        "SELECT map_from_entries(transform(sequence(1, 6 - int(id)), k -> (k, chr(96 + k) || id))) AS mapcol FROM range(1, 6)";
                    case "aggtest" -> "SELECT int(f[0]) AS a, float(f[1]) AS b" + lines("agg");
                    default ->
                        NUMBERS.stream()
                                        .map(name -> "int(f[" + NUMBERS.indexOf(name) + "]) AS " + name)
                                        .collect(joining(", ", "SELECT ", ""))
                                + ", f[13] AS stringu1, f[14] AS stringu2, f[15] AS string4"
                                + lines(table.replace("1", ""));
                };
    }

    private static String lines(String file) {
        return " FROM (SELECT split(col, '\t') AS f FROM explode(split('"
                + SuiteFile.resource("test-data/postgresql/" + file + ".data").strip() + "', '\n')))";
    }
}
