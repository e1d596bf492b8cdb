package dev.serac.sql.internal.query.duckdb;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.read.NonTableFiles;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Lets DuckDB's reader functions take locations in object stores, which are reached with the current catalog's settings. */
record RemotePaths(QueryRewriter rewriter, Cursor in) {
    private static final Set<String> READERS = Set.of(
            "READ_PARQUET",
            "PARQUET_SCAN",
            "READ_CSV",
            "READ_CSV_AUTO",
            "READ_JSON",
            "READ_JSON_AUTO",
            "READ_JSON_OBJECTS",
            "READ_NDJSON",
            "READ_NDJSON_AUTO",
            "READ_NDJSON_OBJECTS",
            "READ_TEXT",
            "READ_BLOB",
            "PARQUET_METADATA",
            "PARQUET_SCHEMA",
            "PARQUET_FILE_METADATA",
            "PARQUET_KV_METADATA");
    private static final Map<String, String> BY_EXTENSION =
            Map.of("parquet", "parquet", "csv", "csv", "tsv", "csv", "json", "json", "jsonl", "json", "ndjson", "json");

    static boolean isRemote(String path) {
        return !Location.parse(path).scheme().equals("file");
    }

    /** Writes the next tokens if they call a reader on literal paths of which any is remote. */
    boolean writeCall() {
        Token function = in.peek();
        if (!function.isAny(READERS) || !in.peek(1).isParentheses()) {
            return false;
        }
        Cursor arguments = in.inside(in.peek(1));
        Token first = arguments.peek();
        List<Token> paths = first.kind() == Token.Kind.GROUP
                ? first.children().stream().filter(token -> !token.is(",")).toList()
                : List.of(first);
        if (!paths.stream().allMatch(path -> path.kind() == Token.Kind.STRING && path.parameter() == null)
                || paths.stream().noneMatch(path -> isRemote(path.text()))
                || !(arguments.peek(1).is(",") || arguments.remaining().size() == 1)) {
            return false;
        }
        in.next();
        in.next();
        arguments.next();
        write(function.text(), paths.stream().map(Token::text).toList(), arguments);
        return true;
    }

    /** A location that stands for a table, whose extension gives its format. */
    void writeFile(Token path) {
        String name = path.text().toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|zst)$", "");
        String format = BY_EXTENSION.get(name.substring(name.lastIndexOf('.') + 1));
        if (format == null) {
            throw new InvalidInputException("The format of " + path.text()
                    + " does not show in its name. Use read_parquet, read_csv or read_json.");
        }
        write("read_" + format, List.of(path.text()), in.over(List.of()));
    }

    /** Spark's format.`location`, which may be a folder. */
    void writeFileOrFolder(String format, String location) {
        refuseIfRestricted();
        boolean folder = location.chars().noneMatch(c -> "*?[".indexOf(c) >= 0)
                && (location.endsWith("/")
                        || Location.parse(location).path().isEmpty()
                        || !storage().exists(location));
        write(
                "read_" + format,
                List.of(folder ? Location.child(location, "**/*." + format) : location),
                in.over(List.of()));
    }

    private void write(String function, List<String> patterns, Cursor otherArguments) {
        refuseIfRestricted();
        if (!patterns.stream().allMatch(RemotePaths::isRemote)) {
            throw new UnsupportedFeatureException(
                    "One call of " + function + " cannot read both local and remote files. Join two with UNION ALL.");
        }
        NonTableFiles files = new NonTableFiles(rewriter.execution.workspace().over(storage()));
        List<Path> paths = patterns.stream()
                .flatMap(pattern -> files.fetch(pattern).stream())
                .toList();
        String upper = function.toUpperCase(Locale.ROOT);
        boolean describes = upper.startsWith("PARQUET_") && !upper.equals("PARQUET_SCAN");
        String column = describes ? "file_name" : "filename";
        boolean shown =
                describes || upper.equals("READ_TEXT") || upper.equals("READ_BLOB") || namesFiles(otherArguments);
        // A subquery hides the column that only shows when it is named, which would hold the local path.
        rewriter.out.text("(SELECT *" + (shown ? " REPLACE (" + files.locationOf(column) + " AS " + column + ")" : "")
                + " FROM " + function + "(" + Sql.files(paths));
        String options = ParquetCalls.optionsToAdd(function, otherArguments);
        rewriter.expression(otherArguments);
        rewriter.out.text(
                options + "))" + (in.at("AS") || TableReference.isAlias(in.peek()) ? "" : " AS " + Sql.name(function)));
    }

    private static boolean namesFiles(Cursor arguments) {
        for (List<Token> option : Token.split(arguments.remaining(), ",")) {
            if (option.size() > 1 && option.get(0).is("FILENAME")) {
                Token value = option.get(option.size() - 1);
                if (!value.is("TRUE") && !value.is("FALSE")) {
                    throw new UnsupportedFeatureException(
                            "For remote files, the option filename takes only true or false. Rename the column with AS.");
                }
                return value.is("TRUE");
            }
        }
        return false;
    }

    private Storage storage() {
        return rewriter.execution
                .session()
                .catalogs()
                .get(rewriter.scope.catalog())
                .storage();
    }

    /** The files would be fetched before the query is screened. */
    private void refuseIfRestricted() {
        if (rewriter.execution.engine().isRestricted()) {
            throw new UnsupportedFeatureException("The console does not allow reading files.");
        }
    }
}
