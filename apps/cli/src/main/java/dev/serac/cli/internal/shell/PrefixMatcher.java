package dev.serac.cli.internal.shell;

import java.util.Map;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.LineReader;
import org.jline.reader.impl.CompletionMatcherImpl;

/** Offers what starts with the typed word. JLine's own would go on to whatever holds it anywhere. */
final class PrefixMatcher extends CompletionMatcherImpl {
    @Override
    protected void defaultMatchers(
            Map<LineReader.Option, Boolean> options,
            boolean prefix,
            CompletingParsedLine line,
            boolean caseInsensitive,
            int errors,
            String originalGroupName) {
        String typed = line.word().substring(0, line.wordCursor());
        matchers.add(simpleMatcher(word -> SqlCompleter.continues(word, typed)));
        exact = word -> word.equalsIgnoreCase(line.word());
    }
}
