package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonFunctionsTest extends NestedExamples {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            '{"a": 1.10, "b": {"c": 1e3}, "d": null}' | get_json_object(@, '$.a'), get_json_object(@, '$.b'), get_json_object(@, '$.d') | 1.1, {"c":1000.0}, null
            '[{"a": "é"}, {"a": [1]}, {"b": 2}]' | get_json_object(@, '$[*].a'), get_json_object(@, '$[*].b'), get_json_object(@, 'a') | ["é",[1]], 2, null
            '{"a": [1, [2]], "b": 1}' | json_object_keys(@), json_array_length(@), json_array_length(get_json_object(@, '$.a')) | [a, b], null, 2
            '{"a": "x", "b": [1, "x"], "c": {"d": 1.50}}' | from_json(@, 'a INT, b ARRAY<INT>, c STRING'), from_json(@, 'MAP<STRING, STRING>') | {null, null, {"d":1.5}}, {a -> x, b -> [1,"x"], c -> {"d":1.5}}
            '{"a": [1,], "b": 2}' | from_json(@, 'a ARRAY<INT>, b INT'), from_json(@, 'b INT, _corrupt_record STRING') | {null, null}, {null, {"a": [1,], "b": 2}}
            '{"d": "31/01/2024"}' | from_json(@, 'd DATE', map('dateFormat', 'dd/MM/yyyy')), from_json(@, 'ARRAY<STRUCT<d: DATE>>') | {2024-01-31}, [{null}]
            '' | from_json(@, 'a INT'), get_json_object(@, '$') | null, null
            named_struct('a', NULL, 'b', array(1e20, NULL), 'c', X'6162') | to_json(@), to_json(@, map('ignoreNullFields', 'false')) | {"b":[1.0E20,null],"c":"YWI="}, {"a":null,"b":[1.0E20,null],"c":"YWI="}
            map(1, TIMESTAMP_NTZ '2024-01-31 01:02:03') | to_json(@) | {"1":"2024-01-31T01:02:03.000"}
            0 | schema_of_json('{"b": [1, 2.5], "a b": null, "c": {}}') | STRUCT<`a b`: STRING, b: ARRAY<DOUBLE>>
            """)
    void givesSparksAnswers(String value, String expressions, String answer) {
        assertAnswer(value, expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            '{"a": "x"}' | from_json(@, 'a INT', map('mode', 'FAILFAST')) | does not fit
            '{}' | from_json(@, 'a INT', map('locale', 'de')) | the option 'locale'
            '{"a": 1, "a": 2}' | from_json(@, 'MAP<STRING, INT>') | has a key twice
            """)
    void failsAndSaysWhy(String value, String expressions, String message) {
        assertFailure(value, expressions, message);
    }

    @Test
    void aTupleHasAColumnForEachKey() {
        assertThat(session.value("json_tuple('{\"a\": 1, \"b\": {\"c\": 2}}', 'b', 'x', 'a')"))
                .isEqualTo("{\"c\":2}, null, 1");
    }
}
