package dev.serac.sql.internal.query.duckdb;

import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the names in one SELECT can mean, as far as is needed to give {@link CaseCollisions} their suffixes. DuckDB binds all other
 * names. A name may come before its table, so it is asked only once the whole query was walked.
 */
final class SelectScope {
    private record Source(String alias, List<Field> columns) {}

    private final @Nullable SelectScope outer;
    private final SelectScope root;
    private final List<Source> sources = new ArrayList<>();
    private final List<SelectScope> subqueries = new ArrayList<>();
    private final Map<String, SelectScope> commonTables = new HashMap<>();
    private final Set<String> aliases = new HashSet<>();

    /** The twins in lists that name the columns of its sources. */
    private final Set<String> listedTwins = new HashSet<>();

    /** The twins among the names of its own columns. */
    private final Set<String> selectedTwins = new HashSet<>();

    private final IdentityHashMap<Token, String> declarations = new IdentityHashMap<>();
    private final IdentityHashMap<Token, String> addedAliases = new IdentityHashMap<>();

    /** Whether it has a source whose columns are not known here. */
    private boolean open;

    private boolean ordering;

    /** Of the root: whether any scope of the query has twins. */
    private boolean anyTwins;

    SelectScope(@Nullable SelectScope outer) {
        this(outer, outer == null ? null : outer.root);
    }

    private SelectScope(@Nullable SelectScope outer, @Nullable SelectScope root) {
        this.outer = outer;
        this.root = root == null ? this : root;
    }

    /** For the query of a view, which sees nothing of the one around it. */
    SelectScope detached() {
        return new SelectScope(null, root);
    }

    /** For the next query of a UNION or its like, which sees the same common tables. */
    SelectScope sibling() {
        SelectScope next = new SelectScope(outer, root);
        next.commonTables.putAll(commonTables);
        return next;
    }

    void noteTwinFields() {
        root.anyTwins = true;
    }

    boolean queryHasTwins() {
        return root.anyTwins;
    }

    void addTable(String alias, List<Field> columns) {
        sources.add(new Source(alias, columns));
        root.anyTwins |= !CaseCollisions.in(columns).isEmpty();
    }

    void addSubquery(SelectScope subquery) {
        open = true;
        subqueries.add(subquery);
    }

    /** A common table, a function or a file. */
    void addOther(Token name) {
        open = true;
        addAlias(name);
        for (SelectScope scope = this; scope != null; scope = scope.outer) {
            SelectScope common = scope.commonTables.get(name.upper());
            if (common != null) {
                subqueries.add(common);
                return;
            }
        }
    }

    void addCommonTable(String upperName, SelectScope query) {
        commonTables.put(upperName, query);
    }

    void addAlias(Token alias) {
        aliases.add(CaseCollisions.folded(alias.text()));
        declarations.put(alias, alias.text());
    }

    /** Takes note of a list that names the columns of a source, and gives the twins in it. */
    Set<String> addColumnList(List<Token> names) {
        Set<String> twins = declare(names, names);
        listedTwins.addAll(twins);
        return twins;
    }

    /** @param givers those of the names that are aliases */
    void addSelected(List<Token> names, List<Token> givers) {
        selectedTwins.addAll(declare(names, givers));
    }

    private Set<String> declare(List<Token> names, List<Token> givers) {
        Set<String> twins = CaseCollisions.among(names.stream().map(Token::text).toList());
        root.anyTwins |= !twins.isEmpty();
        names.stream()
                .filter(name -> twins.contains(name.text()))
                .forEach(name -> (givers.contains(name) ? declarations : addedAliases)
                        .put(name, CaseCollisions.suffixed(name.text())));
        return twins;
    }

    /** What a selected column, which ends with this token, must be named to stay apart from another. */
    Optional<String> aliasAfter(Token last) {
        return Optional.ofNullable(addedAliases.get(last));
    }

    /** The names of a list of columns, which is written in another scope. */
    void rename(Set<String> twins) {
        selectedTwins.addAll(twins);
    }

    void startOrdering() {
        ordering = true;
    }

    boolean isOrdering() {
        return ordering;
    }

    /** The name under which the query gives a column that it has in just this spelling. */
    String output(String name) {
        return offeredTwins().contains(name) ? CaseCollisions.suffixed(name) : name;
    }

    /**
     * The parts of a dotted name as DuckDB must get them.
     *
     * @param member whether the name follows a dot, and so is a field of some expression
     * @param ordering whether it is in ORDER BY, where the query's own names come first
     */
    List<String> spell(List<Token> parts, boolean member, boolean ordering) {
        List<String> names = parts.stream().map(Token::text).toList();
        if (!root.anyTwins) {
            return names;
        }
        String declared = declarations.get(parts.get(0));
        if (declared != null && parts.size() == 1) {
            return List.of(declared);
        }
        if (member) {
            return byTwins(names, 0, visibleTwins());
        }
        if (ordering && names.size() == 1 && hasAlike(selectedTwins, names.get(0))) {
            return byTwins(names, 0, selectedTwins);
        }
        boolean passedOpen = false;
        for (SelectScope scope = this; scope != null; scope = scope.outer) {
            Optional<List<String>> found = scope.find(names);
            if (found.isPresent()) {
                // A source further in may have a column of that name, so DuckDB must look there first.
                return passedOpen
                                && !scope.qualifies(names)
                                && !found.get().get(0).equals(names.get(0))
                        ? names
                        : found.get();
            }
            passedOpen |= scope.open;
        }
        return byTwins(names, 1, visibleTwins());
    }

    private boolean qualifies(List<String> names) {
        return names.size() > 1
                && (aliases.contains(CaseCollisions.folded(names.get(0)))
                        || sources.stream().anyMatch(source -> source.alias.equalsIgnoreCase(names.get(0))));
    }

    private Optional<List<String>> find(List<String> names) {
        String first = names.get(0);
        if (qualifies(names)) {
            Optional<List<String>> column = sources.stream()
                    .filter(source -> source.alias.equalsIgnoreCase(first) && has(source.columns, names.get(1)))
                    .findFirst()
                    .map(source -> byFields(names, 1, source.columns));
            if (column.isPresent() || sources.stream().noneMatch(source -> has(source.columns, first))) {
                return column.or(() -> Optional.of(byTwins(names, 1, twins())));
            }
        }
        Set<List<String>> meanings = new HashSet<>();
        sources.stream()
                .filter(source -> has(source.columns, first))
                .forEach(source -> meanings.add(byFields(names, 0, source.columns)));
        Set<String> derived = new HashSet<>(meanings.isEmpty() ? twins() : Set.of());
        subqueries.forEach(subquery -> derived.addAll(subquery.offeredTwins()));
        // The columns of a subquery are not known, so a twin in it may be hidden, and one further out be taken.
        boolean doubtful = false;
        if (hasAlike(derived, first)) {
            meanings.add(byTwins(names, 0, twins()));
            doubtful = !subqueries.isEmpty() && outer != null && hasAlike(outer.visibleTwins(), first);
        }
        if (meanings.size() > 1 || doubtful) {
            throw new InvalidInputException(
                    ErrorCode.AMBIGUOUS_REFERENCE,
                    "The name '" + first
                            + "' could mean a column of more than one table. Put the table's name before it.");
        }
        return meanings.stream().findFirst();
    }

    private Set<String> twins() {
        Set<String> twins = new HashSet<>(listedTwins);
        sources.forEach(source -> twins.addAll(CaseCollisions.in(source.columns)));
        subqueries.forEach(subquery -> twins.addAll(subquery.offeredTwins()));
        return twins;
    }

    private Set<String> offeredTwins() {
        Set<String> twins = twins();
        twins.addAll(selectedTwins);
        return twins;
    }

    private Set<String> visibleTwins() {
        Set<String> twins = twins();
        if (outer != null) {
            twins.addAll(outer.visibleTwins());
        }
        return twins;
    }

    /** Follows the parts from one on down the fields. */
    private static List<String> byFields(List<String> names, int from, List<Field> columns) {
        List<String> spelled = new ArrayList<>(names);
        List<Field> level = columns;
        for (int i = from; i < names.size() && has(level, names.get(i)); i++) {
            List<String> all = level.stream().map(Field::name).toList();
            int position = all.indexOf(match(names.get(i), all));
            if (CaseCollisions.among(all).contains(all.get(position))) {
                spelled.set(i, CaseCollisions.suffixed(all.get(position)));
            }
            Type type = level.get(position).type();
            level = type.kind() == Type.Kind.STRUCT ? type.children() : List.of();
        }
        return spelled;
    }

    /** Where the fields are not known, each part from one on that has the name of a twin is taken for that. */
    private static List<String> byTwins(List<String> names, int from, Set<String> twins) {
        List<String> spelled = new ArrayList<>(names);
        for (int i = from; i < names.size(); i++) {
            if (hasAlike(twins, names.get(i))) {
                spelled.set(i, CaseCollisions.suffixed(match(names.get(i), new TreeSet<>(twins))));
            }
        }
        return spelled;
    }

    private static String match(String name, Collection<String> names) {
        return Names.match(name, alike(names, name)).orElseThrow();
    }

    private static boolean has(List<Field> fields, String name) {
        return hasAlike(fields.stream().map(Field::name).toList(), name);
    }

    private static boolean hasAlike(Collection<String> names, String name) {
        return !alike(names, name).isEmpty();
    }

    private static List<String> alike(Collection<String> names, String name) {
        String folded = CaseCollisions.folded(name);
        return names.stream()
                .filter(other -> CaseCollisions.folded(other).equals(folded))
                .toList();
    }
}
