package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import java.util.List;

/** An analysed query: its plan, and the names of its columns. */
public record Relation(Plan plan, List<Attribute> attributes) {
    /** The columns of its result. */
    public List<Attribute> shown() {
        return attributes.stream()
                .filter(attribute -> attribute.visibility() == Attribute.Visibility.SHOWN)
                .toList();
    }

    public List<DataType.Member> members() {
        return shown().stream()
                .map(attribute -> new DataType.Member(attribute.name(), attribute.type()))
                .toList();
    }

    Relation with(Plan other) {
        return new Relation(other, attributes);
    }

    public Relation qualified(List<String> qualifier) {
        return new Relation(
                plan,
                attributes.stream()
                        .map(attribute -> attribute.qualified(qualifier))
                        .toList());
    }
}
