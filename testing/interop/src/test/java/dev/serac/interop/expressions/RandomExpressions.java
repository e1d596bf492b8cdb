package dev.serac.interop.expressions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of a table, and nested expressions over its columns and over literals. The files beside this class are the grammar. */
final class RandomExpressions {
    static final int ROWS = 8;

    /** @param parts the expressions in it that are neither literals nor columns */
    record Generated(String sql, List<Generated> parts) {}

    private record Section(String head, List<String> items) {}

    /** @param type null for values that no column holds */
    private record Leaves(String column, String type, String storedType, List<String> values) {}

    private record Form(String kind, String text) {}

    private static final Pattern HOLE = Pattern.compile("\\{([a-zA-Z]+)}");
    private static final Pattern BOUND_GROUP = Pattern.compile("\\{([A-Z]+)");
    private static final Map<String, List<String>> GROUPS = new HashMap<>();
    private static final Map<String, List<Leaves>> LEAVES = new LinkedHashMap<>();
    private static final Map<String, List<Form>> FORMS = new HashMap<>();
    private static final List<Form> ROOTS = new ArrayList<>();

    static {
        List<Section> values = sections("values.txt");
        for (int i = 0; i < values.size(); i++) {
            String[] head = values.get(i).head.split(" ", 2);
            String[] types = head.length == 1 ? new String[1] : head[1].split(" via ");
            LEAVES.computeIfAbsent(head[0], kind -> new ArrayList<>())
                    .add(new Leaves(head[0] + i, types[0], types[types.length - 1], values.get(i).items));
        }
        for (Section section : sections("forms.txt")) {
            String[] group = section.head.split(" = ");
            if (group.length == 2) {
                GROUPS.put(group[0], List.of(group[1].split(" ")));
            }
            section.items.forEach(form -> addForm(section.head, form));
        }
    }

    private final Random random;

    RandomExpressions(long seed) {
        // Neighbouring seeds would start alike.
        random = new Random(new Random(seed).nextLong());
    }

    /** A query whose column {@code id} counts the rows from 0. */
    String rows() {
        List<Leaves> columns = LEAVES.values().stream()
                .flatMap(List::stream)
                .filter(leaves -> leaves.type != null)
                .toList();
        return IntStream.range(0, ROWS)
                        .mapToObj(id -> columns.stream()
                                .map(column -> "CAST(CAST(" + (random.nextInt(8) == 0 ? "NULL" : pick(column.values))
                                        + " AS " + column.type + ") AS " + column.storedType + ")")
                                .collect(joining(", ", "(" + id + ", ", ")")))
                        .collect(joining(", ", "SELECT * FROM VALUES ", " AS t"))
                + columns.stream().map(Leaves::column).collect(joining(", ", "(id, ", ")"));
    }

    /** One in five has only literals, which both engines work out before any row is read. */
    Generated next() {
        double shareOfColumns = pick(List.of(0.0, 0.5, 0.5, 0.8, 1.0));
        return filled(pick(ROOTS), 1 + random.nextInt(3), shareOfColumns);
    }

    private Generated filled(Form form, int depth, double shareOfColumns) {
        String text = form.text;
        for (Matcher group = BOUND_GROUP.matcher(text); group.find(); group = BOUND_GROUP.matcher(text)) {
            text = bound(text, group.group(1), pick(GROUPS.get(group.group(1).toLowerCase(Locale.ROOT))));
        }
        List<Generated> parts = new ArrayList<>();
        String sql = HOLE.matcher(text).replaceAll(hole -> {
            String kind = GROUPS.containsKey(hole.group(1)) ? pick(GROUPS.get(hole.group(1))) : hole.group(1);
            if (FORMS.containsKey(kind) && random.nextInt(40) == 0) {
                // Another type shows which casts are made without being asked for.
                kind = random.nextInt(3) == 0 ? "" : pick(GROUPS.get("plain"));
            }
            if (FORMS.containsKey(kind) && depth > 0 && random.nextInt(5) < 2) {
                parts.add(filled(pick(FORMS.get(kind)), depth - 1, shareOfColumns));
                return Matcher.quoteReplacement("(" + parts.get(parts.size() - 1).sql + ")");
            }
            return kind.isEmpty() ? "NULL" : Matcher.quoteReplacement(leaf(pick(LEAVES.get(kind)), shareOfColumns));
        });
        return new Generated(sql, parts);
    }

    private String leaf(Leaves leaves, double shareOfColumns) {
        if (leaves.type != null && random.nextDouble() < shareOfColumns) {
            return leaves.type.equals(leaves.storedType)
                    ? leaves.column
                    : "CAST(" + leaves.column + " AS " + leaves.type + ")";
        }
        return leaves.type != null && random.nextInt(25) == 0
                ? "CAST(NULL AS " + leaves.type + ")"
                : pick(leaves.values);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void addForm(String head, String text) {
        String group = head.replaceAll("[a-z]", "");
        for (String member : group.isEmpty() ? List.of("") : GROUPS.get(group.toLowerCase(Locale.ROOT))) {
            Form form = group.isEmpty()
                    ? new Form(head, text)
                    : new Form(head.replace(group, member), bound(text, group, member));
            FORMS.computeIfAbsent(form.kind, kind -> new ArrayList<>()).add(form);
            // The engines hand over a variant in different ways, so it is compared through the functions that take one.
            if (!form.kind.equals("variant")) {
                ROOTS.add(form);
            }
        }
    }

    private static String bound(String text, String group, String member) {
        return text.replace("{" + group, "{" + member);
    }

    private static List<Section> sections(String file) {
        List<Section> sections = new ArrayList<>();
        try (InputStream in = RandomExpressions.class.getResourceAsStream(file)) {
            for (String line : new String(in.readAllBytes(), UTF_8).split("\n")) {
                if (line.startsWith(" ")) {
                    Stream.of(line.strip().split("; ")).forEach(sections.get(sections.size() - 1).items::add);
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    sections.add(new Section(line, new ArrayList<>()));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sections;
    }
}
