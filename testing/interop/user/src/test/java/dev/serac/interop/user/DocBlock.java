package dev.serac.interop.user;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A fenced block of Markdown.
 *
 * @param marks the words after its language, which docs/testing.md lists
 */
public record DocBlock(String place, String language, Map<String, String> marks, String text) {
    private static final Set<String> MARKS = Set.of("fails", "background", "file", "output", "syntax", "by", "offline");
    private static final Set<String> COMMANDS = Set.of("sh", "sql", "java");
    private static final Set<String> DATA =
            Set.of("text", "json", "jsonl", "properties", "xml", "http", "yaml", "toml", "csv", "ini", "mermaid");

    /** Refuses code that would escape the tests. */
    static List<DocBlock> allIn(String page, String markdown) {
        List<DocBlock> blocks = new ArrayList<>();
        List<String> lines = markdown.lines().toList();
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            String place = page + ":" + (at + 1);
            if (line.strip().startsWith("```") && line.lastIndexOf('`') == line.indexOf('`') + 2) {
                int indent = line.indexOf('`');
                int start = ++at;
                while (!lines.get(at).strip().equals("```")) {
                    at++;
                }
                String text = lines.subList(start, at).stream()
                        .map(each -> each.substring(Math.min(indent, each.length())) + "\n")
                        .collect(Collectors.joining());
                blocks.add(of(place, List.of(line.substring(indent + 3).strip().split(" +")), text));
            } else if (line.startsWith("    ") && at > 0 && lines.get(at - 1).isBlank()) {
                throw new AssertionError(place + ": put this code in a fence, so that a test runs it.");
            }
        }
        return blocks;
    }

    private static DocBlock of(String place, List<String> words, String text) {
        Map<String, String> marks = new HashMap<>();
        for (String word : words.subList(1, words.size())) {
            String[] parts = word.split("=", 2);
            marks.put(parts[0], parts.length == 2 ? parts[1] : "");
        }
        String language = words.get(0);
        if (!MARKS.containsAll(marks.keySet())) {
            throw new AssertionError(place + ": the marks are " + MARKS + ", not " + marks.keySet() + ".");
        }
        if (!COMMANDS.contains(language) && !DATA.contains(language) && marks.isEmpty()) {
            throw new AssertionError(place + ": no test runs the language '" + language + "'. Mark it with by=.");
        }
        return new DocBlock(place, language, marks, text);
    }

    boolean has(String mark) {
        return marks.containsKey(mark);
    }

    /** The test that runs it; empty for {@link DocsTest}. */
    String runner() {
        return marks.getOrDefault("by", "");
    }

    boolean isCommand() {
        return COMMANDS.contains(language) && !has("syntax") && !has("file") && !has("output");
    }
}
