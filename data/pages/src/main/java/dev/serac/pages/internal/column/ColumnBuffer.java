package dev.serac.pages.internal.column;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows of one leaf from pages. While it has a dictionary, that holds just the values of those rows, so that no value of a
 * row that was left out is carried along.
 */
public final class ColumnBuffer {
    /** Rows are taken in steps of so many, whose indexes stay in the processor's nearest cache. */
    public static final int STEP = 2048;

    /** What a dictionary is tried for, where the values came without one. */
    private static final int SMALL_DICTIONARY = 4096;

    private static final int ROWS_FOR_AN_ENTRY = 3;

    /** Where more of the first rows than this differ, the whole has more values than a small dictionary takes. */
    private static final double MOST_DISTINCT_SHARE = 0.8;

    private static final int MOST_DICTIONARY_BYTES = 1 << 20;

    private final Leaf leaf;
    private final int expectedRows;
    private final long mostBytes;
    private int entries;
    private int defined;
    private int[] repetitions = {};

    /** Null while every entry has a value. */
    private int @Nullable [] definitions;

    private @Nullable ValueDictionary dictionary;
    private int dictionaryLimit;
    private boolean whole;
    private long numbered;
    private int[] indexes = {};
    private ValueBuffer values;

    /** The dictionary of the pages in hand, and for each of its values the number here plus one. */
    private @Nullable ValueBuffer known;

    private int[] renumbered = {};
    private int[] picked = {};

    /**
     * @param expectedRows in all, also those that are {@linkplain #clear cleared} on the way
     * @param mostBytes about how much of their values it will hold at once
     */
    public ColumnBuffer(Leaf leaf, int expectedRows, long mostBytes, boolean withDictionary) {
        this.leaf = leaf;
        this.expectedRows = expectedRows;
        this.mostBytes = mostBytes;
        this.dictionary = withDictionary && leaf.physical() != org.apache.parquet.format.Type.BOOLEAN
                ? new ValueDictionary(leaf)
                : null;
        this.dictionaryLimit = Math.max(SMALL_DICTIONARY, expectedRows / ROWS_FOR_AN_ENTRY);
        this.values = dictionary != null ? dictionary.values() : leaf.newBuffer(0);
    }

    /**
     * For a whole column whose rows will be put in another order. It takes room for all values at once. It also tries a large dictionary,
     * since runs of one value, which need none, will not stay together.
     */
    public ColumnBuffer asWholeColumn() {
        whole = true;
        return this;
    }

    public int entries() {
        return entries;
    }

    public boolean hasDictionary() {
        return dictionary != null;
    }

    /** Whether it has a dictionary that has too many values to be of use. */
    public boolean hasOutgrownDictionary() {
        return dictionary != null && (values.size > dictionaryLimit || values.plainBytes() > MOST_DICTIONARY_BYTES);
    }

    /** The most that its values take without a dictionary. */
    public long plainBytes() {
        return dictionary == null ? values.plainBytes() : defined * (4L + values.longest());
    }

    /** What it holds now. The page is good until the buffer changes. */
    public ColumnPage page() {
        return new ColumnPage(
                leaf,
                entries,
                leaf.maxRepetition() == 0 ? null : repetitions,
                definitions,
                defined,
                values,
                dictionary == null ? null : indexes);
    }

    /** Drops the entries, and keeps the dictionary. */
    public void clear() {
        entries = 0;
        defined = 0;
        definitions = null;
        if (dictionary == null) {
            values.clear();
        }
    }

    /** Holds the values themselves from now on. */
    public void dropDictionary() {
        ValueBuffer plain = leaf.newBuffer(0);
        long each = values.plainBytes() / Math.max(1, values.size) + 1L;
        int count =
                (int) Math.min(expectedRows, mostBytes / (values instanceof BytesBuffer ? each : leaf.width()) + STEP);
        plain.reserve(
                whole ? expectedRows : count,
                whole ? mostBytes : Math.min(count * (each + each / 16), mostBytes + mostBytes / 4));
        plain.addAll(values, indexes, defined);
        values = plain;
        dictionary = null;
        known = null;
        indexes = new int[0];
        renumbered = indexes;
    }

    /**
     * Adds a step's rows of a page.
     *
     * @param rows null for the rows {@code from} and {@code to} themselves, and else what those index
     * @param first the number that the page's first row has
     */
    public void add(ColumnPage page, int @Nullable [] rows, int from, int to, int first) {
        int count = to - from;
        picked = room(picked, count);
        if (rows == null) {
            countFrom(from - first, picked, count);
        } else {
            subtract(rows, from, first, picked, count);
        }
        if (page.repetitions() != null) {
            count = pickEntries(page, count);
        }
        addValues(page, addDefinitions(page, count));
        entries += count;
    }

    /** Adds an entry with no value. It and the two methods after it are for a buffer without a dictionary. */
    public void addNull(int repetition, int definition) {
        definitions(1)[entries] = definition;
        addRepetition(repetition);
    }

    public void addNumber(int repetition, long value) {
        ((NumberBuffer) values).add(value);
        addDefined(repetition);
    }

    public void addBytes(int repetition, byte[] bytes, int offset, int length) {
        ((BytesBuffer) values).add(bytes, offset, length);
        addDefined(repetition);
    }

    private void addDefined(int repetition) {
        if (definitions != null) {
            definitions(1)[entries] = leaf.maxDefinition();
        }
        defined++;
        addRepetition(repetition);
    }

    private void addRepetition(int level) {
        if (leaf.maxRepetition() > 0) {
            repetitions = room(repetitions, entries + 1L);
            repetitions[entries] = level;
        }
        entries++;
    }

    /** Turns the picked rows into their entries, and takes their repetition levels. */
    private int pickEntries(ColumnPage page, int rows) {
        int[] starts = page.rowStarts();
        int count = 0;
        for (int i = 0; i < rows; i++) {
            count += starts[picked[i] + 1] - starts[picked[i]];
        }
        int[] all = new int[count];
        for (int i = 0, at = 0; i < rows; i++) {
            for (int entry = starts[picked[i]]; entry < starts[picked[i] + 1]; entry++) {
                all[at++] = entry;
            }
        }
        picked = all;
        repetitions = room(repetitions, (long) entries + count);
        gather(requireNonNull(page.repetitions()), all, count, repetitions, entries);
        return count;
    }

    /** Takes the levels of the picked entries, and leaves the places of their values picked. Gives the number of those. */
    private int addDefinitions(ColumnPage page, int count) {
        int[] levels = page.definitions();
        if (levels == null) {
            if (definitions != null) {
                Arrays.fill(definitions(count), entries, entries + count, leaf.maxDefinition());
            }
            return count;
        }
        int[] own = definitions(count);
        int[] starts = page.valueStarts();
        int[] picks = picked;
        int most = leaf.maxDefinition();
        int found = 0;
        for (int i = 0; i < count; i++) {
            int entry = picks[i];
            own[entries + i] = levels[entry];
            picks[found] = starts[entry];
            found += levels[entry] == most ? 1 : 0;
        }
        return found;
    }

    private void addValues(ColumnPage page, int count) {
        ValueBuffer source = page.values();
        int[] sourceIndexes = page.indexes();
        if (sourceIndexes != null) {
            gather(sourceIndexes, picked, count, picked, 0);
        }
        if (dictionary == null) {
            values.addAll(source, picked, count);
        } else {
            indexes = room(
                    indexes,
                    Math.max(
                            (long) defined + count,
                            sourceIndexes != null && source.size <= dictionaryLimit
                                    ? Math.min(expectedRows, 1 << 17)
                                    : 0));
            if (sourceIndexes != null && source.size <= dictionaryLimit) {
                renumber(dictionary, source, count);
            } else {
                dictionary.numberAll(source, picked, count);
                boolean mostlyDistinct =
                        numbered + count >= STEP && values.size > MOST_DISTINCT_SHARE * (numbered + count);
                dictionaryLimit =
                        mostlyDistinct ? 0 : whole ? dictionaryLimit : Math.min(dictionaryLimit, SMALL_DICTIONARY);
            }
            numbered += count;
            System.arraycopy(picked, 0, indexes, defined, count);
        }
        defined += count;
    }

    /** Each value of the page's dictionary is looked up only once. */
    @SuppressWarnings("ReferenceEquality")
    private void renumber(ValueDictionary own, ValueBuffer source, int count) {
        if (known != source) {
            known = source;
            renumbered = new int[source.size];
        }
        for (int at = translate(renumbered, picked, 0, count);
                at < count;
                at = translate(renumbered, picked, at, count)) {
            renumbered[picked[at]] = own.numberOf(source, picked[at]) + 1;
        }
    }

    /** Stops at the first index that has no number yet. */
    private static int translate(int[] numbers, int[] indexes, int from, int to) {
        for (int i = from; i < to; i++) {
            int number = numbers[indexes[i]];
            if (number == 0) {
                return i;
            }
            indexes[i] = number - 1;
        }
        return to;
    }

    /** With room for so many more. */
    private int[] definitions(int more) {
        if (definitions == null) {
            definitions = new int[entries + more];
            Arrays.fill(definitions, 0, entries, leaf.maxDefinition());
        }
        definitions = room(definitions, (long) entries + more);
        return definitions;
    }

    private static int[] room(int[] array, long needed) {
        return needed <= array.length ? array : Arrays.copyOf(array, ValueBuffer.grown(array.length, needed));
    }

    private static void countFrom(int first, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = first + i;
        }
    }

    private static void subtract(int[] from, int at, int amount, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = from[at + i] - amount;
        }
    }

    private static void gather(int[] from, int[] indexes, int count, int[] to, int at) {
        for (int i = 0; i < count; i++) {
            to[at + i] = from[indexes[i]];
        }
    }
}
