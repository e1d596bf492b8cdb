package dev.serac.dialect.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.dialect.internal.parse.ExpressionParser;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.dialect.internal.syntax.TypeSyntax;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is spelled is read back as it was. */
class SqlTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "plain",
                "null",
                "From",
                "1a",
                "a.b",
                "it's",
                "\"",
                "`",
                "C:\\new\\",
                "\\' OR true --",
                "\\%_",
                "\00012",
                "${x}",
                "a\né😀"
            })
    void namesAndTextsStayAsTheyAre(String text) {
        assertThat(Script.whole(SqlText.string(text), ExpressionParser::parse))
                .isInstanceOfSatisfying(
                        Expression.Constant.class,
                        read -> assertThat(read.value()).isEqualTo(text));
        assertThat(SqlText.string(text)).doesNotContain("${");
        assertThat(Script.whole(SqlText.name(List.of(text, text)), ExpressionParser::parse))
                .isInstanceOfSatisfying(
                        Expression.Name.class, read -> assertThat(read.parts()).containsExactly(text, text));
    }

    @Test
    void literalsHaveTheirTypes() throws SQLException {
        Type type = Script.whole(
                "STRUCT<a: BIGINT, b: DECIMAL(9,2), c: FLOAT, d: DATE, e: TIMESTAMP, f: TIMESTAMP_NTZ, g: BINARY, h: ARRAY<INT NOT NULL>, i: MAP<STRING, TIME>, j: MAP<INT, INT>>",
                TypeSyntax::parse);
        List<?> value = Arrays.asList(
                1L,
                new BigDecimal("1.50"),
                Float.NaN,
                -1,
                1L,
                1L,
                Bytes.fromHex("61"),
                List.of(),
                Map.of("\\", 5L),
                null);
        try (BareSession session = new BareSession()) {
            String literal = SqlText.literal(type, value);
            assertThat(session.run("SELECT " + literal).columns().get(0).type()).isEqualTo(IcebergTypes.toSql(type));
            assertThat(session.value(literal))
                    .isEqualTo(
                            "{1, 1.50, NaN, 1969-12-31, 1970-01-01 00:00:00.000001, 1970-01-01 00:00:00.000001, a, [], {\\ -> 00:00:00.000005}, null}");
        }
    }
}
