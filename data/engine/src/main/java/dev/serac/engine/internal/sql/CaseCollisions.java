package dev.serac.engine.internal.sql;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Names side by side that differ only by case. Iceberg allows them and DuckDB cannot tell them apart, so in its SQL each has a
 * suffix that spells out its case. None keeps its plain name, so SQL that forgets the suffix fails and takes no wrong column.
 */
public final class CaseCollisions {
    private static final String SUFFIX = "__serac_case_";
    public static final Pattern SUFFIXES = Pattern.compile(SUFFIX + "[01]+");

    private CaseCollisions() {}

    /** Those of the names that have a twin among them. */
    public static Set<String> among(List<String> names) {
        Map<String, String> firstSpellings = new HashMap<>();
        Set<String> twins = new HashSet<>();
        for (String name : names) {
            String first = firstSpellings.putIfAbsent(folded(name), name);
            if (first != null && !first.equals(name)) {
                twins.add(first);
                twins.add(name);
            }
        }
        return twins;
    }

    /** The twins at every depth. */
    public static Set<String> in(List<Field> fields) {
        Set<String> twins = among(namesOf(fields));
        for (Field field : fields) {
            if (field.type().isNested()) {
                twins.addAll(in(field.type().children()));
            }
        }
        return twins;
    }

    /** The fields as DuckDB knows them. Doing it again changes nothing, so a part of the result may be passed on. */
    public static List<Field> apart(List<Field> fields) {
        if (in(fields).isEmpty()) {
            return fields;
        }
        List<String> names = namesApart(namesOf(fields));
        List<Field> renamed = new ArrayList<>();
        for (Field field : fields) {
            Type type = field.type();
            renamed.add(field.withName(names.get(renamed.size())).withType(type.withChildren(apart(type.children()))));
        }
        return renamed;
    }

    public static List<String> namesApart(List<String> names) {
        Set<String> twins = among(names);
        return twins.isEmpty()
                ? names
                : names.stream()
                        .map(name -> twins.contains(name) ? suffixed(name) : name)
                        .toList();
    }

    public static String suffixed(String name) {
        StringBuilder suffixed = new StringBuilder(name).append(SUFFIX);
        name.chars().forEach(letter -> suffixed.append(isCapital(letter) ? '1' : '0'));
        return suffixed.toString();
    }

    /** A name or a message of DuckDB's, without suffixes. */
    public static String plain(String text) {
        return text.contains(SUFFIX) ? SUFFIXES.matcher(text).replaceAll("") : text;
    }

    /** DuckDB ignores the case of ASCII letters only. */
    public static String folded(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = isCapital(letters[i]) ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }

    private static boolean isCapital(int letter) {
        return letter >= 'A' && letter <= 'Z';
    }

    private static List<String> namesOf(List<Field> fields) {
        return fields.stream().map(Field::name).toList();
    }
}
