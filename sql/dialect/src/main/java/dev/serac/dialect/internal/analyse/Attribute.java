package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A value that a name can reach.
 *
 * @param qualifier the name of its table, or its alias
 */
public record Attribute(List<String> qualifier, String name, Typed value, Visibility visibility) {
    public enum Visibility {
        SHOWN,
        /** A metadata column, which no star includes. */
        WHEN_NAMED,
        /** One side's key of a JOIN ... USING. */
        WHEN_QUALIFIED,
        /** An earlier item of the same SELECT. */
        LATERAL_ALIAS
    }

    public Attribute(String name, Typed value) {
        this(List.of(), name, value, Visibility.SHOWN);
    }

    public DataType type() {
        return value.type();
    }

    Attribute with(Visibility other) {
        return new Attribute(qualifier, name, value, other);
    }

    public Attribute with(Typed other) {
        return new Attribute(qualifier, name, other, visibility);
    }

    public Attribute qualified(List<String> other) {
        return new Attribute(other, name, value, visibility);
    }

    boolean isQualifiedBy(List<String> parts) {
        int skipped = qualifier.size() - parts.size();
        return skipped >= 0
                && IntStream.range(0, parts.size())
                        .allMatch(i -> qualifier.get(skipped + i).equalsIgnoreCase(parts.get(i)));
    }
}
