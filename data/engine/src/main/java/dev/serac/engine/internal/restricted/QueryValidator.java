package dev.serac.engine.internal.restricted;

import static java.util.Objects.requireNonNull;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a query that reaches anything but the relations that Serac put in it. It judges the tree that DuckDB itself parses
 * from the final text, so no spelling can mean one thing here and another there.
 */
public final class QueryValidator {
    private static final Set<String> QUERIES = Set.of("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE");
    private static final Set<String> SOURCES =
            Set.of("EMPTY", "BASE_TABLE", "SUBQUERY", "JOIN", "TABLE_FUNCTION", "EXPRESSION_LIST", "PIVOT", "SHOW_REF");
    private static final List<String> TABLE_FUNCTIONS =
            List.of("range", "generate_series", "unnest", "json_each", "json_tree");

    /** The statement's own temporary tables. */
    private static final Pattern MATERIALISED = Pattern.compile("serac_rows_\\d+");

    private QueryValidator() {}

    /** @param query with stubs in the place of tables */
    public static void check(Workspace workspace, String query) {
        visit(parse(workspace, query), Set.of());
        // It will stand inside other SQL, which an open comment would swallow.
        parse(workspace, "FROM (" + query + ")");
    }

    private static Object parse(Workspace workspace, String query) {
        StringBuilder json = new StringBuilder();
        workspace.forEachRow(
                "SELECT json_serialize_sql(" + Sql.string(query) + ", skip_null := true, skip_empty := true)",
                row -> json.append(row.getString(1)));
        if (!Json.isValid(json.toString())) {
            throw new InvalidInputException("The query nests too deeply for the console.");
        }
        JsonObject parsed = JsonObject.of(Json.parse(json.toString(), "DuckDB's parse"), "DuckDB's parse");
        if (parsed.bool("error") && parsed.string("error_type").equals("parser")) {
            throw new InvalidInputException(
                    ErrorCode.PARSE_SYNTAX_ERROR, "Syntax error. " + parsed.string("error_message"));
        }
        if (parsed.bool("error") || parsed.objects("statements").size() != 1) {
            throw refusal("anything but one query here. A PIVOT must list its values with IN");
        }
        return requireNonNull(parsed.raw("statements"));
    }

    /** @param common the common table expressions in scope */
    private static void visit(@Nullable Object tree, Set<String> common) {
        if (tree instanceof List<?> items) {
            items.forEach(item -> visit(item, common));
        } else if (tree instanceof Map<?, ?> node) {
            visit(node, common);
        }
    }

    private static void visit(Map<?, ?> node, Set<String> outer) {
        String type = text(node, "type");
        if ((node.containsKey("cte_map") || type.endsWith("_NODE")) && !QUERIES.contains(type)) {
            throw refusal(type.replaceFirst("(_QUERY)?_NODE$", "") + " inside a query");
        }
        Set<String> common = withCommonTables(node, outer);
        if (node.get("from_table") instanceof Map<?, ?> source && !SOURCES.contains(text(source, "type"))) {
            throw refusal(text(source, "type") + " in a FROM clause");
        }
        switch (type) {
            case "BASE_TABLE" -> checkTable(node, common);
            case "SHOW_REF" -> {
                if (!node.containsKey("query")) {
                    throw refusal("SHOW or DESCRIBE inside a query");
                }
            }
            case "TABLE_FUNCTION" -> {
                Map<?, ?> call = (Map<?, ?>) requireNonNull(node.get("function"));
                if (!TABLE_FUNCTIONS.contains(text(call, "function_name").toLowerCase(Locale.ROOT))) {
                    throw refusal("the table function " + text(call, "function_name") + ". It has "
                            + String.join(", ", TABLE_FUNCTIONS));
                }
                call.values().forEach(part -> visit(part, common));
                return;
            }
            default -> {
                if (node.containsKey("function_name")) {
                    ForbiddenFunctions.check(node);
                }
            }
        }
        node.forEach((key, part) -> {
            if (type.equals("RECURSIVE_CTE_NODE") && key.equals("right")) {
                visit(part, with(common, text(node, "cte_name")));
            } else if (!key.equals("cte_map")) {
                visit(part, common);
            }
        });
    }

    /** Each sees those before it. A name that is not in scope would be taken for a file or a system view. */
    private static Set<String> withCommonTables(Map<?, ?> node, Set<String> outer) {
        Set<String> common = outer;
        if (node.get("cte_map") instanceof Map<?, ?> definitions && definitions.get("map") instanceof List<?> entries) {
            for (Object entry : entries) {
                visit(entry, common);
                common = with(common, text((Map<?, ?>) entry, "key"));
            }
        }
        return common;
    }

    private static void checkTable(Map<?, ?> node, Set<String> common) {
        String name = text(node, "table_name");
        if (isQualified(node)
                || !(common.contains(folded(name)) || MATERIALISED.matcher(name).matches())) {
            throw refusal("'" + name + "', which is no table of the catalog");
        }
    }

    static boolean isQualified(Map<?, ?> node) {
        return !(node.get("qualified_name") instanceof Map<?, ?> name
                && name.get("path") instanceof List<?> parts
                && parts.size() == 1);
    }

    static String text(Map<?, ?> node, String key) {
        return node.get(key) instanceof String text ? text : "";
    }

    static UnsupportedFeatureException refusal(String what) {
        return new UnsupportedFeatureException("The console does not allow " + what + ".");
    }

    private static Set<String> with(Set<String> names, String name) {
        Set<String> more = new HashSet<>(names);
        more.add(folded(name));
        return more;
    }

    /** DuckDB ignores the case of ASCII letters only. */
    private static String folded(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }
}
