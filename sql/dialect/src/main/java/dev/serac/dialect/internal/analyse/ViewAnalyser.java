package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.function.Casts;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.Widening;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The rows of a view, with the columns and types that it declares.
 *
 * @param at where it is read
 */
record ViewAnalyser(Analyser analyser, AnalysisContext.View view, Position at) {
    private static final int DEEPEST = 32;

    Relation analyse() {
        if (analyser.views.contains(view.name()) || analyser.views.size() > DEEPEST) {
            throw at.error(
                    ErrorCode.RECURSIVE_VIEW,
                    "The view " + name() + " refers to itself, or views nest more than " + DEEPEST + " deep.");
        }
        Relation rows = rows();
        List<Attribute> columns = new ArrayList<>();
        for (DataType.Member declared : view.columns()) {
            Attribute given = find(rows.shown(), columns.size())
                    .orElseThrow(() -> changed("no longer gives its column '" + declared.name() + "'"));
            if (!Widening.keepsValues(given.type(), declared.type())
                    || !Casts.isAllowed(given.type(), declared.type())) {
                throw changed("now gives " + given.type() + " for its column '" + declared.name() + "', which is "
                        + declared.type());
            }
            columns.add(new Attribute(declared.name(), analyser.cast(given.value(), declared.type())));
        }
        return analyser.projected(rows.plan(), columns).qualified(view.name());
    }

    /** An error points into the text of the view, so it must say whose that is. */
    private Relation rows() {
        String place = "\nIn the view " + name() + ".";
        try {
            return analyser.inside(view).query(view.query(), Scope.EMPTY);
        } catch (InvalidInputException e) {
            throw e.code() == ErrorCode.RECURSIVE_VIEW
                    ? e
                    : new InvalidInputException(e.code(), e.getMessage() + place, e);
        } catch (UnsupportedFeatureException e) {
            throw new UnsupportedFeatureException(e.code(), e.getMessage() + place, e);
        }
    }

    private Optional<Attribute> find(List<Attribute> given, int position) {
        List<String> names = view.queryColumns();
        return names.size() == view.columns().size()
                        && !given.stream().map(Attribute::name).toList().equals(names)
                ? Scope.find(new Expression.Name(at, List.of(names.get(position))), given)
                        .map(Scope.Found::attribute)
                : given.stream().skip(position).findFirst();
    }

    private InvalidInputException changed(String how) {
        return at.error(
                ErrorCode.INCOMPATIBLE_VIEW_SCHEMA_CHANGE,
                "The query of the view " + name() + " " + how + ". Replace the view.");
    }

    private String name() {
        return String.join(".", view.name());
    }
}
