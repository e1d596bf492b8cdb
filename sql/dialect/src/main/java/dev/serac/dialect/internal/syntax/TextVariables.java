package dev.serac.dialect.internal.syntax;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts text in the place of <code>${name}</code>, also within quotes, before a statement is parsed. Comments stay as they are. */
public final class TextVariables {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^\\s}]{1,255}+)}");

    private final Script script;
    private final Function<String, Optional<String>> values;

    private TextVariables(Script script, Function<String, Optional<String>> values) {
        this.script = script;
        this.values = values;
    }

    /** The values of its {@code ?} stay where they are. */
    public static Cursor substitute(Cursor statement, Function<String, Optional<String>> values) {
        List<Token> tokens = statement.remaining();
        Script script = statement.script();
        int start = statement.peek().start();
        int end = tokens.isEmpty() ? start : tokens.get(tokens.size() - 1).end();
        String written = script.text().substring(start, end);
        if (!VARIABLE.matcher(written).find()) {
            return statement;
        }
        List<Token> leaves = Token.flatten(tokens)
                .filter(token -> token.kind() != Token.Kind.GROUP)
                .toList();
        Cursor replaced =
                script.reworded(start, new TextVariables(script, values).outsideComments(written, start, leaves));
        List<Parameter> given = leaves.stream()
                .flatMap(token -> Stream.ofNullable(token.parameter()))
                .toList();
        return given.isEmpty() ? replaced : Placeholders.bind(replaced, given);
    }

    private String outsideComments(String written, int start, List<Token> leaves) {
        StringBuilder text = new StringBuilder();
        Matcher variable = VARIABLE.matcher(written);
        int leaf = 0;
        while (variable.find()) {
            int at = start + variable.start();
            while (leaf < leaves.size() && leaves.get(leaf).end() <= at) {
                leaf++;
            }
            if (leaf < leaves.size() && leaves.get(leaf).start() <= at) {
                variable.appendReplacement(text, "");
                text.append(valueOf(variable.group(1), at, new HashSet<>()));
            }
        }
        return variable.appendTail(text).toString();
    }

    /** @param within the variables whose values led to this one */
    private String valueOf(String name, int at, Set<String> within) {
        if (!within.add(name)) {
            throw new InvalidInputException("The value of ${" + name + "} refers to itself." + script.pointAt(at));
        }
        String value = values.apply(name)
                .orElseThrow(() -> new InvalidInputException(
                        ErrorCode.UNBOUND_SQL_PARAMETER,
                        "${" + name + "} has no value. Give it one with --var " + name
                                + "=... or with SET, or write $\\{" + name + "} in quotes for the text itself."
                                + script.pointAt(at)));
        String whole = VARIABLE.matcher(value)
                .replaceAll(inner -> Matcher.quoteReplacement(valueOf(inner.group(1), at, within)));
        within.remove(name);
        return whole;
    }
}
