package dev.serac.transfer.internal.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.transfer.internal.value.DateTimeText;
import dev.serac.transfer.internal.value.Notation;
import dev.serac.transfer.internal.value.NumberText;
import dev.serac.transfer.internal.value.ValueSpelling;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Chooses the type of a column that is not nested, and how its text is read. It tells the user whatever is not plain to see. */
record ColumnTyper(Conventions conventions, PlanOptions planOptions, Consumer<String> notes) {

    /** The narrowest of the usual types that holds every value exactly. */
    Type infer(String column, ColumnProfile columnProfile) {
        Set<Type> types = new LinkedHashSet<>(columnProfile.stored);
        if (types.isEmpty() || !columnProfile.kinds().isEmpty()) {
            types.add(ofText(column, columnProfile));
        }
        Type common = StoredTypes.common(types, planOptions.formatVersion());
        return common != null ? common : text(column, "the files give it the types " + types);
    }

    /**
     * @param isNew whether the import adds the column
     * @param declared whether the user named its type
     */
    Notation notation(String column, ColumnProfile columnProfile, Type type, boolean isNew, boolean declared) {
        if (!isNew) {
            StoredTypes.requireSameCoordinates(column, columnProfile.stored, type);
        }
        boolean inferred = isNew && !declared;
        if (columnProfile.unmarked != null) {
            note(
                    column,
                    "loses the ' that keeps a spreadsheet from running values such as " + columnProfile.unmarked
                            + ". --verbatim keeps it.");
        }
        if (type.kind() == Type.Kind.STRING) {
            if (columnProfile.padded != null && !planOptions.verbatim()) {
                note(
                        column,
                        "keeps the spaces around values such as " + columnProfile.padded + ". --trim removes them.");
            }
            // Only some reasons for being text hold whatever else the column has.
            boolean settled = !inferred
                    || columnProfile.words > 0
                    || columnProfile.numbers.code != null
                    || columnProfile.kinds().size() > 1
                    || !columnProfile.stored.isEmpty();
            boolean empty = !settled && columnProfile.kinds().isEmpty() && !columnProfile.blanks;
            return new Notation(
                    settled ? ValueSpelling.PLAIN : empty ? ValueSpelling.EMPTY : ValueSpelling.OTHER,
                    null,
                    null,
                    "",
                    empty ? List.copyOf(columnProfile.missingWords) : List.of(),
                    declared);
        }
        List<String> missing = isNew && !planOptions.verbatim() ? List.copyOf(columnProfile.missingWords) : List.of();
        if (!missing.isEmpty()) {
            note(
                    column,
                    "takes " + missing.stream().map(word -> "'" + word + "'").collect(joining(" and ")) + " for NULL.");
        }
        boolean regular = columnProfile.words == 0
                && columnProfile.kinds().size() <= 1
                && !columnProfile.blanks
                && columnProfile.padded == null
                && missing.size() == columnProfile.missingWords.size();
        return switch (type.kind()) {
            case INT, LONG, FLOAT, DOUBLE, DECIMAL ->
                ofNumbers(column, columnProfile.numbers, type, regular, missing, declared);
            case DATE, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
                ofDates(
                        column,
                        columnProfile.dates,
                        type,
                        regular && columnProfile.numbers.count == 0,
                        missing,
                        declared);
            default ->
                new Notation(
                        regular && type.kind() == Type.Kind.BOOLEAN ? ValueSpelling.PLAIN : ValueSpelling.OTHER,
                        null,
                        null,
                        "",
                        missing,
                        declared);
        };
    }

    private Type ofText(String column, ColumnProfile columnProfile) {
        List<String> kinds = columnProfile.kinds();
        if (kinds.isEmpty()) {
            return columnProfile.hasNoValues() ? text(column, "it has no values") : Types.STRING;
        }
        if (kinds.size() > 1) {
            // A few numbers among words are no surprise.
            boolean mostlyWords = columnProfile.words
                    > columnProfile.numbers.count + columnProfile.dates.count + columnProfile.booleans;
            SampleValue example = SampleValue.either(columnProfile.firstWord, columnProfile.numbers.first);
            return mostlyWords && !columnProfile.objects && columnProfile.elements == null && !columnProfile.json
                    ? Types.STRING
                    : text(
                            column,
                            "it mixes " + String.join(" and ", kinds)
                                    + (example == null
                                            ? ""
                                            : ", such as "
                                                    + (mostlyWords
                                                            ? requireNonNullElse(columnProfile.numbers.first, example)
                                                            : example)));
        }
        if (columnProfile.words > 0) {
            return columnProfile.quotedNumbers == columnProfile.words
                    ? text(column, "its numbers are in quotes, such as " + columnProfile.firstWord)
                    : Types.STRING;
        }
        if (planOptions.verbatim()
                && (!columnProfile.missingWords.isEmpty() || columnProfile.blanks || columnProfile.padded != null)) {
            return Types.STRING;
        }
        return columnProfile.booleans > 0
                ? Types.BOOLEAN
                : columnProfile.dates.count > 0
                        ? ofDates(column, columnProfile.dates)
                        : ofNumbers(column, columnProfile.numbers);
    }

    private Type ofNumbers(String column, NumberProfile numbers) {
        if (numbers.code != null) {
            return text(column, "it has codes such as " + numbers.code);
        }
        if (numbers.currencies.size() > 1) {
            return text(column, "it mixes the currencies " + String.join(" and ", numbers.currencies));
        }
        if (planOptions.values().decimalComma() == null && numbers.marks.contradict()) {
            return text(
                    column,
                    "it has both " + numbers.marks.onlyUsual + " and " + numbers.marks.onlyOther
                            + "; see --decimal-mark");
        }
        if (numbers.haveOnlyThousandsPoints() && !conventions.favourComma()) {
            return text(
                    column,
                    "values such as " + numbers.marks.onlyOther + " are numbers only with --decimal-mark comma");
        }
        NumberProfile.Extent extent =
                Boolean.TRUE.equals(conventions.decimalComma(column, numbers)) ? numbers.withComma : numbers.withPoint;
        Type type = extent.type(numbers.notFinite != null, planOptions.roomy());
        if (type == null) {
            return text(column, "no type of number holds all digits of its values");
        }
        if (numbers.notFinite != null) {
            note(column, "is double, since it has " + numbers.notFinite + ".");
        } else if (extent.couldBeDayNumbers()) {
            note(
                    column,
                    "has numbers such as " + numbers.first + ". If they are a spreadsheet's dates, give --type "
                            + column + (type.equals(Types.LONG) ? "=DATE." : "=TIMESTAMP_NTZ."));
        } else if (type.equals(Types.LONG) && extent.isWholeWithPoint()) {
            note(column, "is long, since its numbers are all whole, though some end in .0. --type names another type.");
        }
        return type;
    }

    private Type ofDates(String column, DateProfile dates) {
        if (planOptions.values().dayFirst() == null && dates.doubtful != null) {
            return text(column, "values such as " + dates.doubtful + " are dates only with --date-order");
        }
        if (planOptions.values().dayFirst() == null && dates.orders.contradict()) {
            return text(
                    column,
                    "it has both " + dates.orders.onlyUsual + " and " + dates.orders.onlyOther + "; see --date-order");
        }
        if (planOptions.values().zone() == null && dates.zoned != null && dates.local != null) {
            throw new InvalidInputException("The column '" + column + "' has " + dates.zoned + " with a time zone, and "
                    + dates.local + " without. Name the zone of the latter with --time-zone.");
        }
        Type type = dates.type(planOptions.formatVersion() >= 3);
        return planOptions.values().zone() == null || !dates.times
                ? type
                : Values.isNanos(type) ? Types.TIMESTAMPTZ_NS : Types.TIMESTAMPTZ;
    }

    private Notation ofNumbers(
            String column, NumberProfile numbers, Type type, boolean regular, List<String> missing, boolean declared) {
        Boolean comma = conventions.decimalComma(column, numbers);
        boolean isComma = Boolean.TRUE.equals(comma);
        boolean thousands = numbers.marks.ambiguous != null && numbers.ambiguousComma != isComma;
        SampleValue example = SampleValue.either(
                numbers.ornate,
                isComma || thousands ? SampleValue.either(numbers.marks.ambiguous, numbers.marks.onlyOther) : null);
        NumberText numeral = example == null ? null : NumberText.parse(example.text());
        BigDecimal value = numeral == null
                ? null
                : isComma || numeral.withPoint() == null ? numeral.withComma() : numeral.withPoint();
        if (value != null) {
            note(column, "reads " + example + " as " + value.toPlainString() + ".");
        }
        boolean whole = type.kind() == Type.Kind.INT || type.kind() == Type.Kind.LONG;
        boolean plain = regular
                && !thousands
                && numbers.ornate == null
                && numbers.code == null
                && numbers.notFinite == null
                && !numbers.marks.contradict()
                && type.kind() != Type.Kind.FLOAT
                && (whole
                        ? !numbers.withPoint.isWholeWithPoint() && !numbers.withComma.isWholeWithPoint()
                        : comma != null)
                && (!numbers.exponents || type.kind() == Type.Kind.DOUBLE);
        String currency =
                numbers.currencies.size() == 1 ? numbers.currencies.iterator().next() : "";
        return new Notation(
                plain ? ValueSpelling.PLAIN : ValueSpelling.OTHER, null, comma, currency, missing, declared);
    }

    private Notation ofDates(
            String column, DateProfile dates, Type type, boolean regular, List<String> missing, boolean declared) {
        Boolean dayFirst = conventions.dayFirst(column, dates);
        if (dates.orders.ambiguous != null && planOptions.values().dayFirst() == null) {
            note(
                    column,
                    "reads " + dates.orders.ambiguous + " with the " + (Boolean.TRUE.equals(dayFirst) ? "day" : "month")
                            + " first, as other dates require.");
        }
        if (dates.shortYear != null) {
            note(
                    column,
                    "takes years of two digits, as in " + dates.shortYear + ", for " + DateTimeText.FIRST_SHORT_YEAR
                            + " to " + (DateTimeText.FIRST_SHORT_YEAR + 99) + ".");
        }
        if (Values.isZoned(type) && dates.local != null && planOptions.values().zone() == null) {
            note(column, "takes values such as " + dates.local + " for UTC. --time-zone names another zone.");
        }
        ValueSpelling form = dates.forms.isEmpty()
                ? ValueSpelling.PLAIN
                : dates.forms.iterator().next();
        boolean plain = regular
                && dates.forms.size() <= 1
                && dates.doubtful == null
                && !dates.orders.contradict()
                && (form == ValueSpelling.PLAIN || dayFirst != null)
                && switch (type.kind()) {
                    case DATE -> !dates.times;
                    case TIMESTAMP -> !dates.bareDates && dates.zoned == null;
                    case TIMESTAMPTZ -> dates.local == null;
                    default -> false;
                };
        return new Notation(plain ? form : ValueSpelling.OTHER, dayFirst, null, "", missing, declared);
    }

    private Type text(String column, String reason) {
        note(column, "is text, since " + reason + ".");
        return Types.STRING;
    }

    private void note(String column, String predicate) {
        notes.accept("The column '" + column + "' " + predicate);
    }
}
