package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Placeholders;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.schema.Field;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ways in which values and names reach a script's statements. */
class VariablesTest extends SessionCase {
    @Test
    void textVariablesStandAnywhereButInComments() {
        run("SET year=2026; SET hivevar:name=${year}_sales; SET list='a', 'b'; SET sum=1 + 2");
        run(
                "CREATE TABLE db.${name} AS SELECT '${hiveconf:year}' AS y_${year} -- ${unset}\n, ${sum} * 2 /* ${unset} */ AS n");
        check(
                "SELECT y_2026, n, 'b' IN (${list}), '$\\{year}', '${ }' FROM 2026_sales",
                "2026 | 5 | true | ${year} | ${ }");
        check("SET spark.sql.variable.substitute=false; SELECT '${year}'", "${year}");
    }

    @Test
    void aColumnsNameShowsTheValueOfAVariable() {
        run("DECLARE n = 5L; DECLARE names = array('a', NULL)");
        assertThat(answer("SELECT n, n + 1, size(names), IDENTIFIER('s.a') FROM (SELECT struct(1 AS a) AS s)")
                        .columns())
                .map(Field::name)
                .containsExactly(
                        "n",
                        "(variablereference(system.session.n=5L) + 1)",
                        "size(variablereference(system.session.names=ARRAY('a', CAST(NULL AS STRING))))",
                        "s.a");
    }

    @Test
    void anUnsetVariableIsAnErrorAtItsPlace() {
        run("CREATE TABLE t (d STRING); INSERT INTO t VALUES ('a'); SET one=1");
        assertThat(refusal("SELECT 1;\nDELETE FROM t WHERE d <> '${day}'"))
                .contains("${day} has no value", "line 2, column 27");
        assertThat(refusal("DELETE FROM t WHERE d <> :day")).contains(":day has no value");
        assertThat(refusal("ALTER TABLE t SET LOCATION :place")).contains(":place has no value");
        assertThat(refusal("SELECT 1;\n\nSELECT ${one},\n nope")).contains("line 4, column 2");
        assertThat(refusal("SELECT '${env:PATH}'")).contains("has no value");
        check("FROM t", "a");
    }

    @Test
    void aVariableCannotAddAStatementOrLeadToItself() {
        session.inner().define("two", "1; DROP TABLE t");
        session.inner().define("loop", "x${loop}");
        assertThat(refusal("SELECT ${two}")).contains("Only one statement");
        assertThat(refusal("SELECT '${loop}'")).contains("refers to itself");
    }

    @Test
    void aNamedParameterIsAlwaysAValue() {
        session.inner().define("a", "x' OR '1' = '1");
        session.inner().define("INT", "7");
        session.inner().bind("n", Parameter.of(2));
        run("CREATE TABLE t (s STRUCT<f:INT> COMMENT :a) TBLPROPERTIES ('k' = :a)");
        check("SHOW TBLPROPERTIES t ('k')", "k | x' OR '1' = '1");
        check(
                "SELECT 'x' = :a, :INT::INT + 1, ':a', parse_json('{\"a\": 3}'):a::INT FROM range(5) LIMIT :n",
                "false | 8 | :a | 3",
                "false | 8 | :a | 3");
    }

    @Test
    void questionMarksKeepTheirValuesBesideTextVariables() {
        run("SET n=2");
        try (Outcome outcome = session.inner()
                .execute(Placeholders.bind(Script.single("SELECT ? || '${n}'"), List.of(Parameter.of("${n}"))))) {
            assertThat(outcome.rows()).containsExactly(List.of("${n}2"));
        }
    }

    @Test
    void declaredVariablesHaveTypesAndDefaults() {
        run("DECLARE a = 5; DECLARE OR REPLACE VARIABLE b, c DECIMAL(5, 2) DEFAULT 1.234; DECLARE s STRUCT<x: INT>");
        check("SELECT a, session.b, system.session.C + 1, s.x", "5 | 1.23 | 2.23 | NULL");
        check("SET VAR b = a, a = b, s = named_struct('x', 9); SELECT a, b, s.x", "1 | 5 | 9");
        check("SET VARIABLE (a, b) = (SELECT max(id), '7' FROM range(4)); SELECT a, b", "3 | 7");
        check("SET VAR (a, b) = (SELECT 1, 2 WHERE false); SET VAR a = DEFAULT; SELECT a, b", "5 | NULL");
        check("SELECT a FROM VALUES (1) t(a)", "1");
        assertThat(refusal("DECLARE a INT")).contains("exists already");
        assertThat(refusal("SET a = 1")).contains("SET VAR");
        assertThat(refusal("SET VAR a = 1, A = 2")).contains("twice");
        assertThat(refusal("SET VAR (a, b) = (SELECT id, 1 FROM range(2))")).containsIgnoringCase("row");
        assertThat(refusal("SET VAR a = 1, b = 30000")).contains("30000");
        check("SELECT a", "5");
        run("DROP TEMPORARY VARIABLE a; DROP TEMPORARY VARIABLE IF EXISTS a");
        assertThat(refusal("SET VAR a = 1")).contains("Unknown variable 'a'");
    }

    @Test
    void aVariablePrunesAndOnlyTemporaryViewsSeeIt() {
        run("CREATE TABLE t (d INT) PARTITIONED BY (d); INSERT INTO t VALUES (1), (2), (3); DECLARE since INT");
        run("CREATE TEMPORARY VIEW fresh AS FROM t WHERE d >= since; SET VAR since = (SELECT max(d) FROM t)");
        check("FROM fresh", "3");
        assertThat(scans("FROM fresh")).containsExactly("t 1/2");
        assertThat(refusal("CREATE VIEW v AS SELECT since")).contains("since");
    }

    @Test
    void identifierNamesTablesAndColumnsInEveryStatement() {
        session.inner().define("t", "a b");
        run("DECLARE name = 'db.`' || :t || '`'; DECLARE col = 'id'");
        run("""
            CREATE TABLE IDENTIFIER(name) (IDENTIFIER('id') INT) PARTITIONED BY (IDENTIFIER('id'));
            INSERT INTO IDENTIFIER(name) (IDENTIFIER(col)) VALUES (1), (2);
            ALTER TABLE IDENTIFIER(name) ADD COLUMN IDENTIFIER(col || '2') INT;
            UPDATE IDENTIFIER(name) SET id2 = IDENTIFIER(col) * 10;
            DELETE FROM IDENTIFIER('db').IDENTIFIER('`a b`') WHERE id = 1;
            MERGE INTO IDENTIFIER(name) t USING IDENTIFIER(name) s ON t.id = s.id + 1 WHEN NOT MATCHED THEN INSERT *""");
        check("FROM `a b`", "2 | 20", "2 | 20");
        assertThat(refusal("DROP TABLE IDENTIFIER('IDENTIFIER(\"`a b`\")')")).contains("must be a name");
        assertThat(refusal("DROP TABLE IDENTIFIER('x; DROP TABLE y')")).contains("Only one statement");
        check("DROP TABLE IDENTIFIER(name); CREATE TABLE identifier (a INT); SHOW TABLES", "db | identifier | false");
    }

    @Test
    void executeImmediateRunsTextWithValues() {
        run("DECLARE d = DATE '2026-03-01'; DECLARE n INT; EXECUTE IMMEDIATE 'CREATE TABLE ' || 't (d DATE)'");
        run("EXECUTE IMMEDIATE 'INSERT INTO t VALUES (?), (? + ?)' USING d, d, 1");
        run("EXECUTE IMMEDIATE 'SELECT count(*) FROM IDENTIFIER(:name) WHERE d > :d' INTO n USING 't' AS name, d");
        check("EXECUTE IMMEDIATE 'SELECT ?, ?' USING (n, array('a')[0])", "1 | a");
        assertThat(refusal("EXECUTE IMMEDIATE 'SELECT :a' USING 1")).contains(":a has no value");
        assertThat(refusal("EXECUTE IMMEDIATE 'SELECT ?' USING INTERVAL 1 DAY")).contains("INTERVAL DAY");
        assertThat(refusal("DECLARE again = 'EXECUTE IMMEDIATE again'; EXECUTE IMMEDIATE again"))
                .contains("within EXECUTE");
    }
}
