package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariantFunctionsTest extends NestedExamples {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            parse_json('{"b": 1.10, "a": [1e3, null], "A": "é"}') | @, schema_of_variant(@), @:A, @:a[0]::int, @:['b']::string | {"A":"é","a":[1000.0,null],"b":1.1}, OBJECT<A: STRING, a: ARRAY<DOUBLE>, b: DECIMAL(2,1)>, "é", 1000, 1.1
            parse_json('{"a": null}') | is_variant_null(@:a), is_variant_null(@:b), @:a IS NULL, @:b IS NULL, @:a::int, schema_of_variant(@:a) | true, false, false, true, null, VOID
            parse_json('[1, "x"]') | try_cast(@ AS ARRAY<INT>), try_variant_get(@, '$[1]', 'int'), variant_get(@, '$[2]', 'int'), to_json(@) | [1, null], null, null, [1,"x"]
            parse_json('{"a": 1, "B": 2}') | CAST(@ AS STRUCT<a: STRING, b: INT>), CAST(@ AS MAP<STRING, DOUBLE>) | {1, null}, {B -> 2.0, a -> 1.0}
            '{"a": 1, "a": 2}' | try_parse_json(@) | null
            'null' | is_variant_null(parse_json(@)), CAST(parse_json(@) AS STRING) | true, null
            named_struct('d', DATE '2024-01-31', 'b', X'6162', 'f', 1.1F) | to_variant_object(@), schema_of_variant(to_variant_object(@)) | {"b":"YWI=","d":"2024-01-31","f":1.1}, OBJECT<b: BINARY, d: DATE, f: FLOAT>
            12345678901234567890.50 | CAST(@ AS VARIANT), schema_of_variant(CAST(@ AS VARIANT)) | 12345678901234567890.5, DECIMAL(21,1)
            """)
    void givesSparksAnswers(String value, String expressions, String answer) {
        assertAnswer(value, expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            parse_json('"x"') | CAST(@ AS INT) | cannot be cast to INT
            '{' | parse_json(@) | no valid JSON
            parse_json('1') | variant_get(@, 'a') | is not valid
            parse_json('{"a": null}') | array(@:a) | a variant that is a JSON null
            """)
    void failsAndSaysWhy(String value, String expressions, String message) {
        assertFailure(value, expressions, message);
    }

    @Test
    void anObjectExplodesInTheOrderOfItsKeys() {
        assertThat(session.value("* FROM variant_explode(parse_json('{\"b\": 1, \"a\": [null]}'))"))
                .isEqualTo("0, a, [null]");
    }

    @Test
    void theSchemasOfAllRowsAreMerged() {
        assertThat(
                        session.value(
                                "schema_of_variant_agg(parse_json(j)) FROM VALUES '{\"a b\": 1}', '{\"a b\": \"x\", \"c\": null}', NULL t(j)"))
                .isEqualTo("OBJECT<`a b`: VARIANT, c: VOID>");
    }
}
