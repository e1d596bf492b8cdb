package dev.serac.interop.sqltests;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The queries of {@code other-answers.txt}, to which Serac gives another answer than the recorded one. */
final class OtherAnswers {
    /** The sections of the list, each of which allows only its kind of difference. */
    private enum Section {
        TIES,
        ROUNDING,
        CHOICE,
        INTEGERS,
        TABLES,
        PLANS;

        /** What must be equal in two answers, each of which is a line of columns and then the rows. */
        String essence(String answer) {
            return switch (this) {
                case TIES -> answer.lines().sorted().collect(joining("\n"));
                case ROUNDING ->
                    TIES.essence(FRACTION.matcher(answer)
                            .replaceAll(number -> new BigDecimal(number.group())
                                    .round(new MathContext(8))
                                    .stripTrailingZeros()
                                    .toString()));
                case CHOICE, PLANS -> answer.lines().findFirst().orElse("");
                case INTEGERS -> answer.replaceAll(":(tiny|small)int\\b", ":int");
                case TABLES -> "";
            };
        }
    }

    private static final Pattern FRACTION = Pattern.compile("\\d+\\.\\d+");

    private final Map<String, Section> sections = new HashMap<>();

    OtherAnswers() {
        Section section = null;
        for (String line : SuiteFile.resource("dev/serac/interop/sqltests/other-answers.txt")
                .split("\n")) {
            if (line.startsWith("[")) {
                section = Section.valueOf(line.substring(1, line.indexOf(']')).toUpperCase(Locale.ROOT));
            } else if (!line.isBlank() && !line.startsWith("#")) {
                String[] words = line.substring(0, line.indexOf(':')).split(" ");
                for (int i = 1; i < words.length; i++) {
                    sections.put(words[0] + " " + words[i], section);
                }
            }
        }
    }

    /** The same result, as {@link Verdict#LISTED} if the list accounts for its difference. */
    SuitePlayer.Result applyTo(SuitePlayer.Result result) {
        Section section = sections.get(result.name());
        SuiteFile.Recorded query = result.query();
        return result.verdict() == Verdict.DIFFERENT
                        && section != null
                        && section.essence(result.answer())
                                .equals(section.essence(query.schema() + "\n" + query.output()))
                ? new SuitePlayer.Result(result.file(), query, Verdict.LISTED, result.answer())
                : result;
    }
}
