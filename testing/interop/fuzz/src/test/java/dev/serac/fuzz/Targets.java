package dev.serac.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.catalog.rest.internal.wire.CommitJson;
import dev.serac.catalog.rest.internal.wire.CreateTableRequest;
import dev.serac.catalog.rest.internal.wire.CreateViewRequest;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.manifest.ManifestReader;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.puffin.Puffin;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.rest.plan.ScanRequest;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.StatementParser;
import dev.serac.sql.internal.query.Queries;
import java.nio.file.Path;
import java.util.Optional;

/** The parsers, as functions of bytes. Each may refuse its input with one of Serac's errors. Anything else is a finding. */
public final class Targets {
    private static final String NAME = "input";
    private static Target target;
    private static TableMetadata table;
    private static SqlSession session;

    enum Target {
        SQL,
        METADATA,
        MANIFEST,
        PUFFIN,
        REST
    }

    private Targets() {}

    /** @param arguments a warehouse that {@link Corpus} made, and a target's name */
    public static void fuzzerInitialize(String[] arguments) {
        Warehouse serac = new SeracBuilder(Path.of(arguments[0]))
                .readOnly(true)
                .storage(new LocalStorage())
                .notices(notice -> {})
                .open();
        table = Corpus.tableIn(serac);
        session = serac.sqlSession();
        target = Target.valueOf(arguments[1]);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        switch (target) {
            case SQL -> {
                String text = QueryWords.decode(input);
                try {
                    mayRefuse(() -> sql(text));
                } catch (RuntimeException e) {
                    throw new AssertionError(text, e);
                }
            }
            case METADATA -> {
                mayRefuse(() -> metadata(MetadataReader.read(input, NAME)));
                mayRefuse(() -> ViewMetadata.read(input, NAME).definition());
            }
            case MANIFEST -> {
                mayRefuse(() -> ManifestLists.read(input, NAME, 1));
                mayRefuse(() -> ManifestReader.visit(
                        input,
                        ManifestLists.describe(input, NAME, 1),
                        table.layout(table.spec().id()),
                        entry -> table.schema()
                                .columns()
                                .forEach(column -> entry.file().metrics().range(column))));
            }
            case PUFFIN -> {
                mayRefuse(() -> Puffin.blobsOf(input, NAME)
                        .forEach(blob -> PositionSet.fromVector(blob.read(input, NAME), NAME)
                                .size()));
                mayRefuse(() -> Puffin.withReferences(input, NAME, path -> path + "x"));
                // Past the checksum.
                mayRefuse(() ->
                        PositionSet.fromBitmaps(input, NAME).stream().limit(100).forEach(position -> {}));
            }
            case REST -> mayRefuse(() -> rest(JsonObject.ofRequest(Json.parse(input, NAME))));
        }
    }

    /** Parses, and analyses and prints queries. Nothing is run: a statement could take any time, or read any file. */
    private static void sql(String text) {
        Script.unfinished(text);
        Script script = new Script(text);
        for (Optional<Cursor> next = script.next(); next.isPresent(); next = script.next()) {
            Cursor tokens = next.get();
            StatementParser.parse(tokens.copy());
            if (QueryParser.startsQuery(tokens.peek())) {
                query(session, tokens);
            }
        }
    }

    static void query(SqlSession session, Cursor tokens) {
        Query query = Queries.parse(tokens);
        session.run(execution -> {
                    Queries queries = execution.queries();
                    queries.text().of(queries.analyser().query(query).plan()).write(table -> "FROM rows");
                    return Outcome.done("");
                })
                .close();
    }

    /** What is accepted can be written, and reads back as the same. */
    private static void metadata(TableMetadata read) {
        read.specs().keySet().forEach(id -> mayRefuse(() -> read.layout(id)));
        read.refs().keySet().forEach(ref -> read.head(ref).ifPresent(head -> read.ancestry(head.id())));
        String written = MetadataWriter.toJson(read);
        try {
            if (!MetadataWriter.toJson(MetadataReader.read(written.getBytes(UTF_8), NAME))
                    .equals(written)) {
                throw new AssertionError("it reads back as another: " + written);
            }
        } catch (SeracException e) {
            throw new AssertionError("it does not read back: " + written, e);
        }
    }

    private static void rest(JsonObject body) {
        mayRefuse(() -> metadata(CommitJson.read(body).applyTo(table, 0)));
        mayRefuse(() -> metadata(CommitJson.read(body).applyTo(null, 0)));
        mayRefuse(() -> CommitJson.readTransaction(body));
        mayRefuse(() -> CommitJson.readView(body));
        mayRefuse(() -> CreateTableRequest.read(body));
        mayRefuse(() -> CreateViewRequest.read(body));
        mayRefuse(() -> ScanRequest.pin(body, table).scan());
    }

    private static void mayRefuse(Runnable parser) {
        try {
            parser.run();
        } catch (SeracException | StaleCommitException | HttpError refusal) {
            if (refusal.getMessage() == null) {
                throw new AssertionError("a refusal without a reason", refusal);
            }
        }
    }
}
