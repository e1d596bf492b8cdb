package dev.serac.server.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.rest.internal.wire.LoadResult;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.server.internal.TestServer;

/** Request bodies, written with single quotes. */
final class Bodies {
    static final String TABLES = "/v1/namespaces/db/tables";
    static final String SCHEMA = "{'type':'struct','schema-id':0,'identifier-field-ids':[7],'fields':["
            + "{'id':7,'name':'id','required':true,'type':'long'},{'id':8,'name':'at','required':false,'type':'timestamptz'},"
            + "{'id':9,'name':'tags','required':false,'type':{'type':'list','element-id':10,'element':'string','element-required':false}}]}";

    private Bodies() {}

    static String json(String text) {
        return text.replace('\'', '"');
    }

    static TestServer withNamespace(TestServer server) {
        assertThat(server.send("POST", "/v1/namespaces", json("{'namespace':['db']}"))
                        .status())
                .isEqualTo(200);
        return server;
    }

    static String table(String name) {
        return json("{'name':'" + name + "','schema':" + SCHEMA + "}");
    }

    static String set(String property) {
        return json("{'requirements':[],'updates':[{'action':'set-properties','updates':{'" + property + "':'x'}}]}");
    }

    /** The server does not read a manifest list to commit it. */
    static String append(String tableLocation, Long parent, long id) {
        return json("{'requirements':[{'type':'assert-ref-snapshot-id','ref':'main','snapshot-id':" + parent
                + "}],'updates':["
                + "{'action':'add-snapshot','snapshot':{'snapshot-id':" + id + ",'parent-snapshot-id':" + parent
                + ",'sequence-number':" + id
                + ",'timestamp-ms':1,'schema-id':0,'summary':{'operation':'append'},'manifest-list':'" + tableLocation
                + "/metadata/" + id + ".avro'}},"
                + "{'action':'set-snapshot-ref','ref-name':'main','type':'branch','snapshot-id':" + id + "}]}");
    }

    static TableMetadata metadata(TestServer.Answer answer) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return LoadResult.readTable(answer.json()).metadata();
    }
}
