package dev.serac.cli.internal.shell;

import dev.serac.cli.internal.output.Cells;
import dev.serac.dialect.internal.parse.Keywords;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.error.SeracException;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.Vocabulary;
import dev.serac.sql.internal.call.Procedures;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Chooses what may stand at the cursor, by the words before it. */
final class SqlCompleter implements Completer {
    private static final Set<String> BEFORE_TABLE = Set.of(
            "FROM",
            "JOIN",
            "INTO",
            "UPDATE",
            "TABLE",
            "DESCRIBE",
            "EXTENDED",
            "OVERWRITE",
            "USING",
            "VIEW",
            "EXISTS",
            "SUMMARIZE",
            "TBLPROPERTIES");
    private static final Set<String> BEFORE_NAMESPACE = Set.of("USE", "NAMESPACE", "SCHEMA", "DATABASE");

    private final SqlSession session;
    private final CatalogWords words;

    SqlCompleter(SqlSession session) {
        this.session = session;
        this.words = new CatalogWords(session);
    }

    static boolean continues(String word, String typed) {
        String plain = typed.replace("`", "");
        return word.replace("`", "").regionMatches(true, 0, plain, 0, plain.length());
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        for (String word : at(line)) {
            // A namespace, a function and an argument's name are followed by more at once.
            boolean open = word.endsWith(".") || word.endsWith("(") || word.endsWith(" ");
            candidates.add(new Candidate(word, word.strip(), null, null, null, null, !open));
        }
    }

    List<String> at(ParsedLine line) {
        try {
            return choices(line)
                    .filter(word -> continues(word, line.word()) && word.equals(Cells.printable(word)))
                    .distinct()
                    .toList();
        } catch (SeracException unreachable) {
            // Running the statement will say why.
            return List.of();
        }
    }

    private Stream<String> choices(ParsedLine line) {
        String typed = line.word();
        int start = line.cursor() - typed.length();
        List<Token> statement = statementAt(Script.unfinished(line.line()), start);
        List<Token> before =
                statement.stream().filter(token -> token.end() <= start).toList();
        if (line.line().strip().startsWith("\\")) {
            return before.isEmpty()
                    ? ShellCommands.NAMES.stream()
                    : line.line().strip().startsWith("\\format")
                            ? ShellCommands.formats().stream()
                            : line.line().strip().startsWith("\\d") ? words.under(typed, true) : Stream.empty();
        }
        if (before.isEmpty()) {
            return keywords(Vocabulary.STATEMENTS, typed);
        }
        Token first = before.get(0);
        Token previous = before.get(before.size() - 1);
        if (first.is("CALL")) {
            return inCall(
                    before, typed, line.line().substring(previous.end(), start).strip());
        }
        if (before.size() == 1 && (first.is("SET") || first.is("RESET"))) {
            return session.settings().names().stream();
        }
        if (previous.isAny(BEFORE_NAMESPACE) || (first.is("SHOW") && previous.is("IN"))) {
            return words.under(typed, false);
        }
        if (previous.isAny(BEFORE_TABLE)) {
            return words.under(typed, true);
        }
        Map<String, String> tables = tablesIn(statement, line.line());
        if (typed.contains(".")) {
            String alias = typed.substring(0, typed.lastIndexOf('.'));
            String table = tables.get(alias);
            return table == null
                    ? words.under(typed, true)
                    : words.columns(table).map(column -> alias + "." + column);
        }
        Stream<String> columns = tables.values().stream().distinct().flatMap(words::columns);
        // All keywords and functions at once would bury the columns.
        return typed.isEmpty()
                ? columns
                : Stream.of(
                                columns,
                                keywords(Vocabulary.KEYWORDS, typed),
                                typed.length() > 2
                                        ? Vocabulary.functions().stream().map(name -> name + "(")
                                        : Stream.<String>empty())
                        .flatMap(each -> each);
    }

    private Stream<String> inCall(List<Token> before, String typed, String quote) {
        List<Procedures.Signature> procedures = Procedures.signatures();
        if (before.size() == 1) {
            String prefix = typed.contains(".")
                    ? typed.substring(0, typed.lastIndexOf('.') + 1)
                    : continues("system.", typed) && !typed.isEmpty() ? "system." : "";
            return procedures.stream().map(procedure -> prefix + procedure.name() + "(");
        }
        if (quote.equals("'")) {
            return words.under(typed, true).map(name -> name.endsWith(".") ? name : name + "'");
        }
        return procedures.stream()
                .filter(procedure -> before.stream().anyMatch(token -> token.is(procedure.name())))
                .flatMap(procedure -> procedure.parameters().stream())
                .map(parameter -> parameter.name() + " => ");
    }

    /** In the case that they are typed in. */
    private static Stream<String> keywords(Set<String> words, String typed) {
        boolean lower = !typed.equals(typed.toUpperCase(Locale.ROOT));
        return words.stream().sorted().map(word -> lower ? word.toLowerCase(Locale.ROOT) : word);
    }

    private static List<Token> statementAt(List<Token> tokens, int offset) {
        List<Token> statement = new ArrayList<>();
        for (Token token : tokens) {
            if (!token.is(";")) {
                statement.add(token);
            } else if (token.end() <= offset) {
                statement.clear();
            } else {
                break;
            }
        }
        return statement;
    }

    /** The tables that a statement names, also after the cursor, by alias and by the last part of their name. */
    private static Map<String, String> tablesIn(List<Token> tokens, String text) {
        Map<String, String> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int first = 1; first < tokens.size(); first++) {
            if (tokens.get(first - 1).isAny(BEFORE_TABLE) && Keywords.canBeAlias(tokens.get(first))) {
                int last = first;
                while (last + 2 < tokens.size()
                        && tokens.get(last + 1).is(".")
                        && tokens.get(last + 2).isName()) {
                    last += 2;
                }
                String name = text.substring(
                        tokens.get(first).start(), tokens.get(last).end());
                tables.put(tokens.get(last).text(), name);
                tokens.stream()
                        .skip(last + 1)
                        .dropWhile(token -> token.is("AS"))
                        .limit(1)
                        .filter(Keywords::canBeAlias)
                        .forEach(alias -> tables.put(alias.text(), name));
            }
        }
        return tables;
    }
}
