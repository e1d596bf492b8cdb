package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.schema.Field;
import org.junit.jupiter.api.Test;

/** CREATE TEMPORARY FUNCTION ... RETURN. */
class SqlFunctionsTest extends SessionCase {
    @Test
    void argumentsAreCastAndMayBeNamedOrLeftOut() {
        run("""
            CREATE TEMPORARY FUNCTION times(x INT COMMENT 'a count', y DOUBLE DEFAULT 2) RETURNS STRING
            LANGUAGE SQL DETERMINISTIC COMMENT 'x by y' RETURN times.x * y""");
        check(
                "SELECT times(1), TIMES(Y => 3, x => id), times('4'), times(2.7), times(NULL) FROM range(5, 6)",
                "2.0 | 15.0 | 8.0 | 4.0 | NULL");
        assertThat(answer("SELECT times(id, 1), times(id) FROM range(1)").columns())
                .map(Field::name)
                .containsExactly("times(id, 1)", "times(id)");
        check("SELECT times(sum(id)), times(id % 2) FROM range(4) GROUP BY times(id % 2)", "4.0 | 0.0", "8.0 | 2.0");
        assertThat(refusal("SELECT times()")).contains("needs its parameter 'x'");
        assertThat(refusal("SELECT times(1, 2, 3)")).contains("takes 2");
        assertThat(refusal("SELECT times(array(1))")).contains("parameter x of times is INT");
        assertThat(refusal("SELECT times(DISTINCT 1)")).contains("no aggregate");
        assertThat(refusal("FROM times(1)")).contains("gives a value");
    }

    @Test
    void anArgumentIsWorkedOutOnceAndKeepsItsOwnVariables() {
        run("CREATE TEMPORARY FUNCTION zero(x DOUBLE) RETURN x - x");
        check("SELECT max(abs(zero(rand()))) = 0 FROM range(100)", "true");
        run(
                "CREATE TEMPORARY FUNCTION plus(n INT) RETURN aggregate(transform(array(1, 2), e -> e + n), 0, (a, e) -> a + e)");
        check("SELECT transform(array(10, 20), e -> plus(e))[1], plus(transform(array(5), e -> e * 2)[0])", "43 | 23");
    }

    @Test
    void aBodyMayHaveAQueryOfItsOwnNamespace() {
        run("CREATE TABLE rates AS FROM VALUES ('a', 2), ('b', 3) t(code, rate)");
        run(
                "CREATE TEMPORARY FUNCTION rate_of(c STRING) RETURN SELECT max(rate) FROM rates WHERE code = c; USE default");
        check(
                "WITH rates AS (SELECT 0) SELECT rate_of('a'), rate_of(lower(code)) FROM VALUES ('B'), ('Z') t(code)",
                "2 | 3",
                "2 | NULL");
        check("SELECT rate_of(max(code)) FROM db.rates", "3");
        run("CREATE TEMPORARY FUNCTION less(a INT, b INT) RETURN a - b");
        check("SELECT less(rate_of(code), rate_of('a')) FROM db.rates", "0", "1");
        assertThat(refusal("SELECT rate_of(uuid())")).contains("random argument");
    }

    @Test
    void tableFunctionsGiveRowsAndPrune() {
        run("CREATE TABLE t (d INT) PARTITIONED BY (d); INSERT INTO t VALUES (1), (2), (3)");
        run(
                "CREATE TEMPORARY FUNCTION since(n INT DEFAULT 3) RETURNS TABLE (day STRING, n INT) RETURN SELECT d, n FROM t WHERE d >= n");
        check("SELECT since.day || '!', n FROM since(n => 2)", "2! | 2", "3! | 2");
        check("SELECT id, count(*) FROM range(3) r, LATERAL since(r.id + 2) GROUP BY id", "0 | 2", "1 | 1");
        assertThat(scans("FROM since()")).containsExactly("t 1/2");
        run("CREATE TEMPORARY FUNCTION is_new(d INT) RETURN d > 1 AND d < 3");
        assertThat(scans("FROM t WHERE is_new(d)")).containsExactly("t 1/2");
        assertThat(refusal("SELECT since(1)")).contains("gives a table");
    }

    @Test
    void aWrongDefinitionIsRefusedAndTheOldOneStays() {
        run("CREATE TEMPORARY FUNCTION f(x INT) RETURN x + 1; CREATE TEMPORARY FUNCTION g(x INT) RETURN f(x) * 2");
        String replace = "CREATE OR REPLACE TEMPORARY FUNCTION ";
        assertThat(refusal("CREATE TEMPORARY FUNCTION f() RETURN 1")).contains("exists already");
        assertThat(refusal(replace + "f(x INT) RETURN g(x)")).contains("call itself");
        assertThat(refusal(replace + "f(x INT) RETURN y")).contains("Unknown column 'y'");
        assertThat(refusal(replace + "f(x INT) RETURN sum(x)")).contains("aggregate");
        assertThat(refusal(replace + "f(x INT, X INT) RETURN 1")).contains("twice");
        assertThat(refusal(replace + "f(x INT DEFAULT 1, y INT) RETURN 1")).contains("needs one too");
        assertThat(refusal(replace + "f() RETURNS TABLE (a INT) RETURN SELECT 1, 2"))
                .contains("gives 2");
        assertThat(refusal(replace + "abs(x INT) RETURN x")).contains("built-in");
        assertThat(refusal(replace + "f AS 'com.example.F'")).contains("Java classes");
        assertThat(refusal("CREATE VIEW v AS SELECT f(1)")).contains("'f'");
        check("SELECT g(1)", "4");
        check("SHOW USER FUNCTIONS", "f", "g");
        run("DROP TEMPORARY FUNCTION g; DROP TEMPORARY FUNCTION IF EXISTS g");
        assertThat(refusal("DROP TEMPORARY FUNCTION g")).contains("Unknown temporary function");
    }

    @Test
    void aFunctionCannotHideThatAValueVaries() {
        run("CREATE TEMPORARY FUNCTION new_key() RETURN uuid(); CREATE VIEW keys AS SELECT uuid() AS k");
        assertThat(refusal("CREATE TABLE t (k STRING DEFAULT new_key()) TBLPROPERTIES ('format-version' = '3')"))
                .contains("must be a constant");
        assertThat(refusal("CACHE TABLE kept AS SELECT new_key()")).contains("random rows");
        assertThat(refusal("CACHE TABLE kept AS SELECT (FROM keys)")).contains("random rows");
        assertThat(refusal("CACHE TABLE keys")).contains("random rows");
    }
}
