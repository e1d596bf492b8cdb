package dev.serac.server.internal.rest;

import static dev.serac.server.internal.rest.Bodies.TABLES;
import static dev.serac.server.internal.rest.Bodies.append;
import static dev.serac.server.internal.rest.Bodies.json;
import static dev.serac.server.internal.rest.Bodies.metadata;
import static dev.serac.server.internal.rest.Bodies.table;
import static dev.serac.server.internal.rest.Bodies.withNamespace;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestServer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spoils valid requests one value at a time. None may give a 5xx, or leave a table that does not load. */
class RestBadInputTest {
    private static final String T = TABLES + "/t";
    private static final Object MISSING = new Object();
    private static final List<Object> JUNK = List.of(
            MISSING,
            "",
            "x\0y",
            "\ud800",
            "bucket[0]",
            "decimal(99,-1)",
            "fixed[-1]",
            "1e999999999",
            "x".repeat(300),
            -1L,
            0L,
            2147483647L,
            Long.MAX_VALUE,
            new BigDecimal("1.5"),
            true,
            List.of(),
            List.of(1L),
            List.of(""),
            Map.of());
    private static final String SPEC =
            "{'spec-id':1,'fields':[{'name':'d','source-id':%d,'field-id':1000,'transform':'day'}]}";
    private static final String ORDER =
            "{'order-id':1,'fields':[{'source-id':%d,'transform':'identity','direction':'asc','null-order':'nulls-first'}]}";
    private static final String VERSION =
            "{'version-id':1,'schema-id':-1,'timestamp-ms':1,'summary':{'a':'b'},'default-namespace':['db'],"
                    + "'representations':[{'type':'sql','sql':'SELECT 1','dialect':'spark'}]}";
    private static final int SPOILED_PER_REQUEST = Integer.getInteger("spoiled", 60);

    private static final List<String> FAULTS = new CopyOnWriteArrayList<>();
    private static TestServer server;
    private static int tables;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = withNamespace(new TestServer(folder, new ServerSettings().notices(FAULTS::add)));
        server.send("POST", TABLES, table("t"));
        server.send(
                "POST",
                "/v1/namespaces/db/views",
                json("{'name':'v','schema':" + Bodies.SCHEMA + ",'view-version':" + VERSION + "}"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static Stream<String> requests() {
        String name = "{'namespace':['db'],'name':'none'}";
        return Stream.of(
                "/v1/namespaces {'namespace':['db','inner'],'properties':{'a':'b'}}",
                "/v1/namespaces/db/properties {'updates':{'a':'b'},'removals':['c']}",
                TABLES + " {'name':'n','stage-create':true,'schema':" + Bodies.SCHEMA + ",'partition-spec':"
                        + SPEC.formatted(8) + ",'write-order':" + ORDER.formatted(7)
                        + ",'location':'LOCATION-2','properties':{'format-version':'3'}}",
                "/v1/namespaces/db/register {'name':'r','metadata-location':'LOCATION/none.json','overwrite':false}",
                "/v1/tables/rename {'source':" + name + ",'destination':" + name + "}",
                "/v1/transactions/commit {'table-changes':[{'identifier':" + name
                        + ",'requirements':[{'type':'assert-create'}],'updates':[]}]}",
                T
                        + "/metrics {'report-type':'commit-report','metrics':{'added-data-files':{'unit':'count','value':1}}}",
                T
                        + "/plan {'select':['id'],'stats-fields':['id'],'case-sensitive':false,'filter':{'type':'and','left':{'type':'not','child':"
                        + "{'type':'in','term':'id','values':[1]}},'right':{'type':'or','left':{'type':'lt','left':{'type':'reference','id':2},"
                        + "'right':'2020-01-01T00:00:00+00:00'},'right':{'type':'eq','right':{'type':'literal','value':1},'left':"
                        + "{'type':'apply','function':'bucket','arguments':[4,{'type':'reference','name':'id'}]}}}}}",
                T
                        + "/plan {'filter':{'type':'gt','term':{'type':'transform','transform':'day','term':'at'},'value':5}}",
                T + "/tasks {'plan-task':'1.e30'}",
                "/v1/namespaces/db/views {'name':'w','location':'LOCATION-3','schema':" + Bodies.SCHEMA
                        + ",'view-version':" + VERSION + ",'properties':{'a':'b'}}",
                "/v1/namespaces/db/views/v {'updates':[{'action':'add-schema','schema':" + Bodies.SCHEMA
                        + "},{'action':'add-view-version','view-version':" + VERSION
                        + "},{'action':'set-current-view-version','view-version-id':-1}]}",
                "NEW {'requirements':[{'type':'assert-current-schema-id','current-schema-id':0}],'updates':[{'action':'add-spec','spec':"
                        + SPEC.formatted(2)
                        + "},{'action':'set-default-spec','spec-id':-1},{'action':'add-sort-order','sort-order':"
                        + ORDER.formatted(1)
                        + "},{'action':'set-default-sort-order','sort-order-id':-1},{'action':'upgrade-format-version','format-version':3}]}",
                "NEW {'updates':[{'action':'add-schema','schema':" + Bodies.SCHEMA
                        + "},{'action':'set-current-schema','schema-id':-1},"
                        + "{'action':'set-location','location':'LOCATION/in'},{'action':'set-properties','updates':{'write.metadata.path':'LOCATION/m'}}]}",
                "NEW " + append("LOCATION", null, 1));
    }

    @ParameterizedTest
    @MethodSource("requests")
    void noSpoiledValueGivesAServerError(String request) {
        String path = request.substring(0, request.indexOf(' '));
        List<Object> bodies = spoiled(Json.parse(json(request.substring(path.length())), ""));
        Collections.shuffle(bodies, new Random(7));
        String target = null;
        String location = metadata(server.get(T)).location();
        for (Object body : bodies.subList(0, Math.min(bodies.size(), SPOILED_PER_REQUEST))) {
            if (target == null && path.equals("NEW")) {
                target = TABLES + "/t" + ++tables;
                location = metadata(server.send("POST", TABLES, table("t" + tables)))
                        .location();
            }
            String text = Json.write(body).replace("LOCATION", location).replace("\ud800", "\\ud800");
            TestServer.Answer answer = server.send("POST", target == null ? path : target, text);

            assertThat(answer.status())
                    .as("%s\n%s\n%s", text, answer.body(), FAULTS)
                    .isLessThan(500);
            if (answer.status() >= 400) {
                assertThat(answer.json().object("error").intValue("code")).isEqualTo(answer.status());
            } else if (target != null) {
                assertThat(MetadataWriter.toJson(metadata(server.get(target))))
                        .as(text)
                        .isNotEmpty();
                target = null;
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'updates':[{'action':'polish'}]}                                                 | unknown table update 'polish'
            {'requirements':[{'type':'assert-luck'}],'updates':[]}                            | unknown requirement 'assert-luck'
            {'updates':[{'action':'set-current-schema','schema-id':-1}]}                      | the commit added none
            {'updates':[{'action':'assign-uuid','uuid':'2cc52516-5e73-41f2-b139-545d41a4e151'}]} | cannot change
            {'updates':[{'action':'upgrade-format-version','format-version':1}]}              | cannot go down
            {'updates':[{'action':'remove-schemas','schema-ids':[0]}]}                        | in use
            {'updates':[{'action':'set-properties','updates':{'write.metadata.previous-versions-max':'x'}}]} | whole number
            {'identifier':{'namespace':['db'],'name':'u'},'updates':[]}                       | differs
            """)
    void aWrongCommitIsToldWhy(String body, String reason) {
        TestServer.Answer answer = server.send("POST", T, json(body));

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.errorMessage()).contains(reason);
    }

    @Test
    void workBeyondTheLimitsIsRefused() {
        Object order = Json.object("action", "add-sort-order", "sort-order", Json.object("fields", List.of()));
        Object filter = Json.object("type", "in", "term", "id", "values", Collections.nCopies(600_000, 1));

        assertThat(server.send("POST", T, Map.of("updates", Collections.nCopies(1001, order)))
                        .errorMessage())
                .contains("more than 1000");
        assertThat(server.send("POST", T + "/plan", Map.of("filter", filter)).errorMessage())
                .contains("shorter");
    }

    @ParameterizedTest
    @ValueSource(strings = {"?pageSize=0", "?pageSize=x", "?pageToken=x", "?pageToken=1.*", "/t?snapshots=some"})
    void aWrongParameterIsABadRequest(String rest) {
        assertThat(server.get(TABLES + rest).status()).isEqualTo(400);
    }

    /** Every copy of a tree in which one value is junk. */
    private static List<Object> spoiled(Object tree) {
        List<Object> copies = new ArrayList<>();
        if (tree instanceof Map<?, ?> object) {
            object.forEach((name, value) -> variantsOf(value).forEach(variant -> {
                Map<Object, Object> copy = new LinkedHashMap<>(object);
                copy.compute(name, (same, old) -> variant == MISSING ? null : variant);
                copies.add(copy);
            }));
        } else if (tree instanceof List<?> list) {
            IntStream.range(0, list.size())
                    .forEach(i -> variantsOf(list.get(i)).forEach(variant -> {
                        List<Object> copy = new ArrayList<>(list);
                        copy.set(i, variant == MISSING ? null : variant);
                        copies.add(copy);
                    }));
        }
        return copies;
    }

    private static List<Object> variantsOf(Object value) {
        return Stream.concat(JUNK.stream(), spoiled(value).stream()).toList();
    }
}
