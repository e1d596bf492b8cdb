package dev.serac.sql.internal.call;

import dev.serac.core.internal.commit.Change;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.name.Place;
import dev.serac.sql.internal.query.FilterText;
import dev.serac.tasks.internal.Job;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The evaluated arguments of one CALL. An argument that is NULL counts as not given.
 *
 * @param scope in the procedure's catalog
 */
record CallArguments(Execution execution, NameScope scope, Map<String, Object> values) {
    <T> Optional<T> find(String name, Class<T> type) {
        return Optional.ofNullable(values.get(name)).map(type::cast);
    }

    /** For a required parameter. */
    <T> T get(String name, Class<T> type) {
        return find(name, type).orElseThrow();
    }

    Optional<Instant> time(String name) {
        return find(name, Long.class).map(micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
    }

    /** Empty when not given. */
    <T> List<T> list(String name, Class<T> type) {
        return values.get(name) instanceof List<?> list
                ? list.stream()
                        .map(element -> type.cast(present(name, element)))
                        .toList()
                : List.of();
    }

    /** Empty when not given. */
    Map<String, String> map(String name) {
        Map<String, String> map = new LinkedHashMap<>();
        if (values.get(name) instanceof Map<?, ?> given) {
            given.forEach((key, value) -> map.put((String) key, (String) present(name, value)));
        }
        return map;
    }

    /** Where the table that an argument names is, or would be. */
    Place place(String parameter) {
        return execution.names().locate(Script.whole(get(parameter, String.class), Cursor::dottedName), scope);
    }

    /** As {@link #place}, without reading the table's metadata. */
    Place unloadedPlace(String parameter) {
        return execution.names().locateUnloaded(Script.whole(get(parameter, String.class), Cursor::dottedName), scope);
    }

    /** The table of the argument {@code table}, as the statement first saw it. */
    TableMetadata table() {
        return execution.names().require(place("table"));
    }

    /** Commits a change to that table. */
    TableMetadata apply(Change change) {
        table();
        return execution.apply(place("table"), change);
    }

    /** A maintenance job on the table that an argument names, which need not exist. */
    Job job(String parameter) {
        Place place = place(parameter);
        execution.session().transaction().refuseWithin("Maintenance");
        return execution.session().job(execution.tablesToWrite(place), place.name(), execution.progress());
    }

    /** The filter that an argument spells in SQL, bound to the table's schema. All rows when not given. */
    Expr filter(String parameter) {
        String text = find(parameter, String.class).orElse(null);
        if (text == null) {
            return Expr.TRUE;
        }
        List<Field> columns = table().schema().columns();
        Expr filter = FilterText.learn(execution, place("table").parts(), columns, Script.single(text));
        if (filter.equals(Expr.OPAQUE)) {
            throw new InvalidInputException("'" + parameter
                    + "' must compare columns with constants, so that it can choose files. This does not: " + text);
        }
        return filter;
    }

    private static Object present(String name, @Nullable Object value) {
        if (value == null) {
            throw new InvalidInputException("The argument '" + name + "' cannot hold NULL.");
        }
        return value;
    }
}
